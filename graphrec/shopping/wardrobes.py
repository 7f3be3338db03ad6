"""What a shopper bought, liked and styled."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphrec.access.throttle import Limit
from graphrec.domain import EVENTS
from graphrec.errors import InputError
from graphrec.looks.answers import MAX_PIECES
from graphrec.paging import Page, window
from graphrec.recommend.answers import Result
from graphrec.recommend.rulebook import hidden_by
from graphrec.shopping.pieces import items_of, pieces_of
from graphrec.writes.catalog import Catalog
from graphrec.writes.events import Event, Events
from graphrec.writes.ids import UserIds

if TYPE_CHECKING:
    from graphrec.recommend.live import Live
    from graphrec.recommend.shelf import Shelf
    from graphrec.store.graph import Row
    from graphrec.workspace import Workspace

OPINIONS = ("like", "dislike")
_SAVING = Limit("saved looks", most=30, minutes=60)


@dataclass(frozen=True)
class SavedLook:
    id: str
    items: list[Result]
    public: bool  # Whether an administrator has approved it.


class Wardrobes:
    def __init__(self, workspace: Workspace, live: Live) -> None:
        self._workspace, self._live = workspace, live
        self._events, self._catalog = Events(workspace), Catalog(workspace)
        self._ids = UserIds(workspace)

    def items(
        self, user: str, event: str = "purchase", page: int = 1, size: int = 24
    ) -> Page[Result]:
        """What the user bought, or has another kind of event with; the latest first."""
        if event not in EVENTS:
            raise InputError(f"There is no event {event!r}. Choose from {', '.join(EVENTS)}.")
        shelf, found = self._read("shopping/wardrobe", user, page, size, type=EVENTS[event])
        return Page(items_of(shelf, found["ids"]), found["total"], page, size)

    def set_opinion(self, user: str, item: str, opinion: str | None) -> None:
        """Like or dislike an item, in place of what the user said before. None takes it back."""
        if opinion not in (*OPINIONS, None):
            raise InputError(f"An opinion is {' or '.join(OPINIONS)}.")
        self._live.recommender().shelf.places([item])
        for earlier in OPINIONS:
            self._events.undo(user, earlier, item)
        if opinion:
            self._events.record([Event(user, opinion, item)])

    def looks(self, user: str, page: int = 1, size: int = 12) -> Page[SavedLook]:
        shelf, found = self._read("shopping/saved_looks", user, page, size)
        looks = [
            SavedLook(x["id"], pieces_of(shelf, x["items"]), x["public"]) for x in found["rows"]
        ]
        return Page(looks, found["total"], page, size)

    def save_look(self, user: str, items: Sequence[str]) -> str:
        """Keep a look, private until it is approved, and return its id. Twice is as once."""
        if not 2 <= len(pieces := sorted(set(items))) <= MAX_PIECES:
            raise InputError(f"A look has 2 to {MAX_PIECES} pieces.")
        graph, user = self._workspace.graph, self._ids.stored(user)
        _SAVING.spend(graph, user)
        look = f"saved-{hashlib.sha256(ascii([user, *pieces]).encode()).hexdigest()[:20]}"
        if not graph.write("writes/outfit", id=look):  # To put it again would undo an approval.
            self._catalog.put_outfit(look, pieces, user=user, source="shopper")
        return look

    def remove_look(self, user: str, look: str) -> None:
        self._catalog.remove_outfit(look, user=user)

    def _read(self, query: str, user: str, page: int, size: int, **more: str) -> tuple[Shelf, Row]:
        recommender = self._live.recommender()
        hidden = list(hidden_by(recommender.rules.all))
        [found] = self._workspace.graph.read(
            query, user=self._ids.stored(user), hidden=hidden, **more, **window(page, size)
        )
        return recommender.shelf, found
