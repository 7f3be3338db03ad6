"""The change feed in Neo4j, by which servers keep what they hold in memory up to date."""

from __future__ import annotations

import secrets
import time
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from graphrec.errors import DatabaseError
from graphrec.store.graph import Graph, Run
from graphrec.store.schema import set_state
from graphrec.store.signals import CATALOG, Signals, slot_of

if TYPE_CHECKING:
    from graphrec.workspace import Workspace

Result = TypeVar("Result")

KEPT_SECONDS = 300
_WRITES_PER_TIDYING = 1_000  # Where no server runs, the writers must keep the feed short.
_NO_BATCHES = 2**62


@dataclass(frozen=True)
class Changes:
    """What to read again."""

    users: Collection[str] = ()
    items: Collection[str] = ()
    rules: bool = False
    outfits: bool = False

    @property
    def in_catalog(self) -> bool:
        return bool(self.items) or self.rules or self.outfits


def note_change(
    run: Run,
    users: Collection[str] = (),
    items: Collection[str] = (),
    rules: bool = False,
    outfits: bool = False,
) -> Changes:
    """Call this in the transaction that makes the change, and `announce` after it."""
    changes = Changes(users, items, rules, outfits)
    if users or changes.in_catalog:
        run("live/note", users=list(users), items=list(items), rules=rules, outfits=outfits)
    return changes


def announce(workspace: Workspace, changes: Changes | None = None) -> None:
    """Tell this workspace's servers of committed changes; of any, if none are named."""
    if changes is None:
        Signals.send(workspace.folder)
    else:
        slots = {*map(slot_of, changes.users), *([CATALOG] if changes.in_catalog else [])}
        Signals.send(workspace.folder, slots)
    if not secrets.randbelow(_WRITES_PER_TIDYING):
        with suppress(DatabaseError):  # The write itself has succeeded.
            tidy(workspace.graph)


def publish(workspace: Workspace, work: Callable[[Run], Changes]) -> None:
    """Commit work that says what it changed, and announce that."""
    publish_with(workspace, lambda run: (work(run), None))


def publish_with(
    workspace: Workspace, work: Callable[[Run], tuple[Changes, Result]], repeatable: bool = False
) -> Result:
    """`publish`, for work that has a result as well."""

    def noted(run: Run) -> tuple[Changes, Result]:
        changes, result = work(run)
        return note_change(run, **vars(changes)), result

    changes, result = workspace.graph.transaction(noted, repeatable)
    announce(workspace, changes)
    return result


def renew(graph: Graph, history: bool = False) -> None:
    """After bulk work: have servers read the catalogue anew, and perhaps all users' activity."""
    marks = ("revision", "history") if history else ("revision",)
    set_state(graph, **dict.fromkeys(marks, uuid.uuid4().hex))


def tidy(graph: Graph, seconds: int = KEPT_SECONDS) -> None:
    graph.write_repeatable("live/gather", after=_NO_BATCHES)
    graph.write_repeatable("live/prune", seconds=seconds)


class Feed:
    """One reader's place in the feed. `mark` is the one that `renew` changes for this reader."""

    def __init__(self, graph: Graph, mark: str) -> None:
        self._graph, self._mark = graph, mark
        self._place: tuple[object, int] | None = None
        self._asked_at: float | None = None

    @property
    def unanswered_for(self) -> float:
        """How many seconds the present question to Neo4j has taken."""
        asked_at = self._asked_at
        return 0 if asked_at is None else time.monotonic() - asked_at

    @contextmanager
    def news(self, expected: bool = False) -> Iterator[Changes | None]:
        """What has changed, or None if anything may have. If the block fails, it comes again."""
        self._asked_at = time.monotonic()
        try:
            changes, place = self._read(expected)
        finally:
            self._asked_at = None
        yield changes
        self._place = place

    def _read(self, expected: bool) -> tuple[Changes | None, tuple[object, int]]:
        [now] = self._graph.read("live/peek", mark=self._mark)
        place = mark, _ = now["mark"], now["head"]
        if self._place is None or self._place[0] != mark:
            return None, place
        # A look without the lock can miss a change while another reader is numbering it.
        if place == self._place and not (now["pending"] or expected):
            return Changes(), place
        [found] = self._graph.write_repeatable("live/gather", after=self._place[1])
        batches, place = found["batches"], (mark, found["head"])
        if self._place[1] + len(batches) != found["head"]:  # Pruned, or another database.
            return None, place
        users, items = ({id for b in batches for id in b[part]} for part in ("users", "items"))
        rules, outfits = (any(batch[part] for batch in batches) for part in ("rules", "outfits"))
        return Changes(users, items, rules, outfits), place
