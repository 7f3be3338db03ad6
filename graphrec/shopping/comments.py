"""What shoppers say of items."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime

from graphrec.access.throttle import Limit
from graphrec.errors import InputError, NotFoundError
from graphrec.paging import Page, window
from graphrec.store.graph import Row
from graphrec.workspace import Workspace
from graphrec.writes.ids import UserIds

MAX_LENGTH = 1_000

_RATE = Limit("comments", most=5, minutes=10)
# Control characters, and the marks that would turn the text around.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Comment:
    id: str
    item: str
    item_title: str | None
    user: str
    author: str  # The account's name, which may be empty; never its address.
    text: str
    at: datetime
    hidden: bool


class Comments:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._ids = workspace, UserIds(workspace)

    def add(self, user: str, item: str, text: str) -> str:
        """Return the comment's id. The same words on the same item are kept once."""
        text = re.sub(r"\n\s*\n", "\n\n", _UNSEEN.sub("", text)).strip()
        if not 0 < len(text) <= MAX_LENGTH:
            raise InputError(f"Write a comment of 1 to {MAX_LENGTH:,} characters.")
        graph, user = self._workspace.graph, self._ids.stored(user)
        _RATE.spend(graph, user)
        rows = graph.write(
            "shopping/comment", id=secrets.token_hex(12), user=user, item=item, text=text
        )
        if not rows:
            raise NotFoundError(f"There is no item {item!r}, or no user {user!r}.")
        return rows[0]["id"]

    def on(self, item: str, page: int = 1, size: int = 10) -> Page[Comment]:
        """What the public sees of an item's comments, newest first."""
        return self._page("shopping/comments_on", page, size, item=item)

    def page(
        self,
        page: int = 1,
        size: int = 50,
        *,
        item: str | None = None,
        hidden: bool | None = None,
        search: str = "",
    ) -> Page[Comment]:
        """For moderators: all comments, newest first."""
        return self._page("shopping/comments", page, size, item=item, hidden=hidden, search=search)

    def hide(self, id: str, hidden: bool = True) -> None:
        _require(self._workspace.graph.write("shopping/hide_comment", id=id, hidden=hidden))

    def remove(self, id: str, user: str | None = None) -> None:
        """With a user, only a comment of their own."""
        user = None if user is None else self._ids.stored(user)
        _require(self._workspace.graph.write("shopping/remove_comment", id=id, user=user))

    def _page(self, query: str, page: int, size: int, **parameters: object) -> Page[Comment]:
        [found] = self._workspace.graph.read(query, **parameters, **window(page, size))
        entries = [Comment(**row | {"at": row["at"].to_native()}) for row in found["rows"]]
        return Page(entries, found["total"], page, size)


def _require(rows: list[Row]) -> None:
    if not rows:
        raise NotFoundError("There is no such comment. It may have been removed already.")
