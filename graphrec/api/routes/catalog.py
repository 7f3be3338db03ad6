"""Items, stock and outfits."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from graphrec.api.bodies import MAX_ROWS, Audience, Body, Id, Name, Price, Slot
from graphrec.api.endpoint import Group, TheCaller
from graphrec.domain import KINDS
from graphrec.errors import InputError
from graphrec.loaders.checks import MAX_PIECES, MAX_TEXT
from graphrec.writes.catalog import Written
from graphrec.writes.outfits import SHOPPER

route = Group("catalog", writes=True)

Text = Annotated[str, Field(max_length=MAX_TEXT)]
Kind = Literal[KINDS]  # type: ignore[valid-type]


class ItemRow(Body):
    """The columns of items.csv. A field that is left out stays as it is, and null clears one."""

    item_id: Id
    product_id: Id | None = None
    title: Text | None = None
    description: Text | None = None
    category: Name | None = None
    slot: Slot | None = None
    audience: Audience | None = None
    brand: Name | None = None
    image: Text | None = None
    """The photo's URL. It is fetched before the answer comes."""
    url: Text | None = None
    price: Price | None = None
    currency: Name | None = None
    available: bool | None = None
    listed_at: AwareDatetime | None = None
    color: Name | None = None
    design: Name | None = None
    pattern: Name | None = None
    sleeve_length: Name | None = None
    length: Name | None = None
    silhouette: Name | None = None
    sleeve: Name | None = None
    neck: Name | None = None


class ItemRows(Body):
    items: Annotated[list[ItemRow], Field(min_length=1, max_length=MAX_ROWS)]


class ItemEdit(Body):
    """No import replaces these."""

    hidden: bool | None = None
    slot: Slot | None = None
    audience: Audience | None = None
    attributes: dict[Kind, Name | None] | None = None
    """Null takes a correction back."""


class StockRow(Body):
    """The stock of one size if it has a `sku`, and otherwise of the whole item."""

    item_id: Id
    sku: Id | None = None
    size: Id | None = None
    stock: Annotated[int, Field(ge=0, le=10**9)] | None = None
    available: bool | None = None


class StockRows(Body):
    stock: Annotated[list[StockRow], Field(min_length=1, max_length=MAX_ROWS)]


class NewOutfit(Body):
    items: Annotated[list[Id], Field(min_length=2, max_length=MAX_PIECES)]
    user: Id | None = None
    """Who made it."""
    private: bool = False
    """Keep it from others' lists and reasons until it is approved, as for a shopper's look."""


class OutfitEdit(Body):
    hidden: bool | None = None
    approved: Literal[True] | None = None


@route("PUT /v1/items", "write")
def put_items(caller: TheCaller, body: ItemRows) -> Written:
    """Add or update all of the items, or none."""
    return caller.shop.catalog.put_items([row.model_dump(exclude_unset=True) for row in body.items])


@route("PATCH /v1/items/{id:path}", "write")
def edit_item(caller: TheCaller, id: Id, body: ItemEdit) -> None:
    """Hide or show an item, or correct what is known of it."""
    catalog, corrects = caller.shop.catalog, body.slot or body.audience or body.attributes
    if not corrects and body.hidden is None:
        raise InputError("Give hidden, slot, audience or attributes.")
    if corrects:
        catalog.correct(id, slot=body.slot, audience=body.audience, attributes=body.attributes)
    if body.hidden is not None:
        catalog.hide(id, body.hidden)


@route("DELETE /v1/items/{id:path}", "write")
def remove_item(caller: TheCaller, id: Id) -> None:
    """Delete an item and the events on it. Hiding it keeps what they teach."""
    caller.shop.catalog.remove_item(id)
    caller.note(f"Deleted the item {id}")


@route("PUT /v1/stock", "write")
def set_stock(caller: TheCaller, body: StockRows) -> None:
    """Set the stock of sizes or of whole items."""
    caller.shop.catalog.set_stock([row.model_dump(exclude_none=True) for row in body.stock])


@route("PUT /v1/outfits/{id:path}", "write")
def put_outfit(caller: TheCaller, id: Id, body: NewOutfit) -> None:
    """Add or replace an outfit."""
    source = SHOPPER if body.private else "manual"
    caller.shop.catalog.put_outfit(id, body.items, body.user, source=source)


@route("PATCH /v1/outfits/{id:path}", "write")
def edit_outfit(caller: TheCaller, id: Id, body: OutfitEdit) -> None:
    """Hide or show an outfit, or approve a private one."""
    if not body.approved and body.hidden is None:
        raise InputError("Give hidden or approved.")
    if body.hidden is not None:
        caller.shop.catalog.hide_outfit(id, body.hidden)
    if body.approved:
        caller.shop.catalog.approve_outfit(id)


@route("DELETE /v1/outfits/{id:path}", "write")
def remove_outfit(caller: TheCaller, id: Id) -> None:
    """Delete an outfit."""
    caller.shop.catalog.remove_outfit(id)
