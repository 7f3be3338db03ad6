"""The outfits' part of `Shop.catalog`."""

import time
from collections.abc import Sequence

from graphrec.errors import ConflictError, InputError
from graphrec.ingest.history import keyed
from graphrec.loaders.checks import MAX_PIECES
from graphrec.store.changes import Changes, publish
from graphrec.store.erasures import digest_of
from graphrec.store.graph import Row, Run
from graphrec.workspace import Workspace
from graphrec.writes.ids import UserIds, checked_id, not_found, require_items

SHOPPER = "shopper"


class Outfits:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ids = workspace, UserIds(workspace)

    def put_outfit(
        self,
        id: str,
        items: Sequence[str],
        user: str | None = None,
        *,
        source: str = "manual",
        private: bool | None = None,
    ) -> None:
        """Add or replace an outfit. One whose source is `shopper` is private until approved."""
        id, source = checked_id("id", id), checked_id("source", source)
        pieces = sorted({checked_id("An item's id", item) for item in items})
        if isinstance(items, str) or not 2 <= len(pieces) <= MAX_PIECES:
            raise InputError(f"An outfit needs a list of 2 to {MAX_PIECES} different items.")
        maker = None if user is None else self._ids.stored(user)
        private = source == SHOPPER if private is None else private

        def write(run: Run) -> Changes:
            require_items(run, pieces)
            makers = [maker] if maker else []
            run("import/mentioned", users=makers, test_users=[], outfits=[])
            if maker and run("writes/erasure", digest=digest_of(maker)):
                run("writes/returned", rows=makers)
            before = next(iter(run("writes/outfit", id=id)), {})
            if before and private and before["maker"] != maker:
                raise ConflictError(f"The outfit id {id!r} is taken. Give another.")
            if before:
                run("writes/clear_outfit", id=id)
            created_at = before.get("created_at") or int(time.time() * 1000)
            run("import/outfits", rows=[keyed(id, pieces, maker, created_at, None, source)])
            run("writes/mark_outfit", id=id, marks={"private": private or None})
            public = not (private and before.get("private", True))
            return Changes(users={*makers, *before.get("users", ())}, outfits=public)

        publish(self._workspace, write)

    def remove_outfit(self, id: str, user: str | None = None) -> None:
        """With a user, only an outfit that they made."""
        maker = None if user is None else self._ids.stored(user)

        def write(run: Run) -> Changes:
            outfit = _locked(run, id)
            if maker and outfit["maker"] != maker:
                raise not_found("outfit", [id])
            run("writes/remove_outfit", id=id)
            return Changes(users=outfit["users"], outfits=not outfit["private"])

        publish(self._workspace, write)

    def approve_outfit(self, id: str) -> None:
        """Let a private outfit into everyone's lists and reasons, and into the next model."""
        self._mark(id, {"private": None})

    def hide_outfit(self, id: str, hidden: bool = True) -> None:
        """Keep an outfit out of lists, reasons and models whatever imports say, or end that."""
        self._mark(id, {"hidden": True if hidden else None})

    def _mark(self, id: str, marks: Row) -> None:
        def write(run: Run) -> Changes:
            _locked(run, id)
            run("writes/mark_outfit", id=id, marks=marks)
            return Changes(outfits=True)

        publish(self._workspace, write)


def _locked(run: Run, id: str) -> Row:
    if found := run("writes/outfit", id=checked_id("id", id)):
        return found[0]
    raise not_found("outfit", [id])
