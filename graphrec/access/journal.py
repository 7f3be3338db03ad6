"""The log of errors, logins and administrators' actions."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from graphrec.errors import InputError
from graphrec.paging import Page, window
from graphrec.workspace import Workspace

KINDS = ("error", "login", "admin")
KEPT = timedelta(days=90)
_MAX_WHO, _MAX_TEXT = 300, 2_000


@dataclass(frozen=True)
class Entry:
    at: datetime
    kind: str
    who: str
    text: str


class Journal:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def note(self, kind: str, who: str, text: str) -> None:
        """Add an entry, and drop a few that are past keeping."""
        self._workspace.graph.write(
            "accounts/note",
            kind=_known(kind),
            who=who[:_MAX_WHO],
            text=text[:_MAX_TEXT],
            oldest=datetime.now(UTC) - KEPT,
        )

    def page(self, page: int = 1, size: int = 50, *, kind: str | None = None) -> Page[Entry]:
        """Newest first."""
        [found] = self._workspace.graph.read(
            "accounts/journal", kind=_known(kind) if kind else None, **window(page, size)
        )
        entries = [Entry(**row | {"at": row["at"].to_native()}) for row in found["rows"]]
        return Page(entries, found["total"], page, size)


def _known(kind: str) -> str:
    if kind not in KINDS:
        raise InputError(f"There is no kind of entry {kind!r}. Choose from {', '.join(KINDS)}.")
    return kind
