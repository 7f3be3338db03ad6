"""Limits on attempts. They are counted in the graph, so they hold across workers and restarts."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import ceil

from graphrec.errors import InputError
from graphrec.store.graph import Graph


class ThrottledError(InputError):
    """Something was tried too often."""

    def __init__(self, what: str, seconds: int) -> None:
        minutes = ceil(seconds / 60)
        super().__init__(f"Too many {what}. Try again in {minutes} minute{'s' * (minutes > 1)}.")
        self.seconds = seconds


@dataclass(frozen=True)
class Limit:
    what: str  # In words for the user: "comments".
    most: int
    minutes: int

    def spend(self, graph: Graph, *who: str) -> None:
        """Count an attempt before it is made, so that simultaneous ones cannot slip through."""
        now = datetime.now(UTC)
        until = now + timedelta(minutes=self.minutes)
        [row] = graph.write("accounts/spend_attempt", key=self._key(who), now=now, until=until)
        if row["attempts"] > self.most:
            raise ThrottledError(self.what, ceil((row["until"].to_native() - now).total_seconds()))
        if row["attempts"] == 1:
            graph.write("accounts/drop_expired", now=now)

    def refund(self, graph: Graph, *who: str) -> None:
        """Take back an attempt that turned out well."""
        graph.write("accounts/refund_attempt", key=self._key(who))

    def _key(self, who: tuple[str, ...]) -> str:
        return hashlib.sha256(ascii((self, who)).encode()).hexdigest()
