"""Items, outfits and users, a page at a time. No page costs more than two queries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphrec.domain import SLOTS
from graphrec.errors import InputError, NotFoundError
from graphrec.paging import Page, window
from graphrec.shopping.sizes import chart_order
from graphrec.workspace import Workspace

ITEM_STATUSES = ("for_sale", "sold_out", "hidden")
OUTFIT_STATUSES = ("waiting", "public", "hidden")


@dataclass(frozen=True)
class ItemRow:
    id: str
    title: str | None
    category: str | None
    slot: str
    audience: str | None
    price: float | None
    currency: str | None
    photo: str | None
    hidden: bool
    for_sale: bool
    looks: int
    events: int


@dataclass(frozen=True)
class ItemDetails(ItemRow):
    description: str | None
    brand: str | None
    attributes: list[dict[str, str]]  # Each one's `kind`, `name` and `source`.
    variants: list[dict[str, Any]]  # Each one's `sku`, `size` and `stock`.


@dataclass(frozen=True)
class OutfitRow:
    id: str
    source: str | None
    status: str
    maker: str | None
    created_at: datetime | None
    items: list[ItemRow]


@dataclass(frozen=True)
class UserRow:
    id: str
    email: str | None  # Of their account, as is the role. An imported customer has none.
    role: str | None
    disabled: bool
    purchases: int
    events: int
    looks: int


class Listings:
    """Unlike a shopper's lists, these hold what is hidden, private or sold out."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def items(
        self,
        page: int = 1,
        size: int = 50,
        *,
        search: str = "",
        slot: str | None = None,
        status: str | None = None,
    ) -> Page[ItemRow]:
        """By id. `search` is part of an id, a title or a category."""
        [found] = self._workspace.graph.read(
            "curate/items",
            search=search.strip(),
            slot=one_of(SLOTS, slot, "slot"),
            status=one_of(ITEM_STATUSES, status, "status"),
            **window(page, size),
        )
        return Page(list(self.rows(found["ids"]).values()), found["total"], page, size)

    def rows(self, ids: Iterable[str]) -> dict[str, ItemRow]:
        """Those of the items that exist, in the order given."""
        ids = list(dict.fromkeys(ids))
        rows = {row["id"]: row for row in self._workspace.graph.read("curate/item_rows", ids=ids)}
        return {id: ItemRow(**rows[id]) for id in ids if id in rows}

    def item(self, id: str) -> ItemDetails:
        row, details = self.rows([id]), self._workspace.graph.read("curate/item_details", id=id)
        if not (row and details):
            raise NotFoundError(f"There is no item {id!r}.")
        details[0]["variants"].sort(key=lambda variant: chart_order(variant["size"] or ""))
        return ItemDetails(**vars(row[id]), **details[0])

    def outfits(
        self, page: int = 1, size: int = 24, *, search: str = "", status: str | None = None
    ) -> Page[OutfitRow]:
        """The newest first. `search` is the id of an outfit, of a piece or of a maker."""
        [found] = self._workspace.graph.read(
            "curate/outfits",
            search=search.strip(),
            status=one_of(OUTFIT_STATUSES, status, "status"),
            **window(page, size),
        )
        items = self.rows(id for row in found["rows"] for id in row["items"])
        outfits = []
        for row in found["rows"]:
            pieces = [items[id] for id in row["items"] if id in items]
            pieces.sort(key=lambda piece: (SLOTS.index(piece.slot), piece.id))
            created_at = row["created_at"] and row["created_at"].to_native()
            outfits.append(OutfitRow(**row | {"items": pieces, "created_at": created_at}))
        return Page(outfits, found["total"], page, size)

    def waiting_looks(self) -> int:
        return self._workspace.graph.read("curate/waiting")[0]["looks"]

    def users(self, page: int = 1, size: int = 50, *, search: str = "") -> Page[UserRow]:
        """`search` is part of an id or of an account's address, or a customer's whole address."""
        user = self._workspace.customers().user_id(search := search.strip())
        [found] = self._workspace.graph.read(
            "curate/users", search=search, user=user, **window(page, size)
        )
        return Page([UserRow(**row) for row in found["rows"]], found["total"], page, size)

    def history(self, user: str, most: int = 12) -> list[tuple[str, ItemRow]]:
        """The items that a user met last, each with what they did, such as `purchased`."""
        user = self._workspace.customers().user_id(user)
        events = self._workspace.graph.read("curate/history", user=user, limit=most)
        items = self.rows(event["id"] for event in events)
        return [(e["type"].lower(), items[e["id"]]) for e in events if e["id"] in items]


def one_of(known: Sequence[str], value: str | None, name: str) -> str | None:
    if value and value not in known:
        raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
    return value or None
