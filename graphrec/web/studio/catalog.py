"""Items, looks and the catalogue's gaps."""

from fastapi import APIRouter, Response

from graphrec.curate.listings import ITEM_STATUSES, OUTFIT_STATUSES
from graphrec.domain import KINDS, SLOTS
from graphrec.enrich.vocabulary import known_values
from graphrec.web.fields import Field
from graphrec.web.pages import title_of, url
from graphrec.web.studio.desk import Switch, TheDesk

_SUGGESTIONS = 12

router = APIRouter()


@router.get("/items")
def items(
    desk: TheDesk, page: int = 1, search: str = "", slot: str = "", status: str = ""
) -> Response:
    found = desk.shop.studio.listings.items(page, search=search, slot=slot, status=status)
    return desk.page("items", items=found, slots=SLOTS, statuses=ITEM_STATUSES)


@router.get("/items/suggestions")
def suggestions(desk: TheDesk, search: str) -> dict[str, str]:
    found = desk.shop.studio.listings.items(size=_SUGGESTIONS, search=search)
    return {item.id: title_of(item) for item in found.entries}


@router.get("/item")
def item(desk: TheDesk, id: str) -> Response:
    listings, values = desk.shop.studio.listings, {kind: known_values(kind) for kind in KINDS}
    details, looks = listings.item(id), listings.outfits(size=4, search=id)
    return desk.page("item", item=details, looks=looks, slots=SLOTS, values=values)


@router.post("/item/slot")
def correct_slot(desk: TheDesk, id: Field, slot: Field) -> Response:
    desk.shop.catalog.correct(id, slot=slot)
    return desk.done(f"Set the slot of {id} to {slot}", url("/studio/item", id=id))


@router.post("/item/attribute")
def correct_attribute(desk: TheDesk, id: Field, kind: Field, value: Field = "") -> Response:
    value, name = value.strip(), kind.replace("_", " ")
    desk.shop.catalog.correct(id, attributes={kind: value or None})
    action = f"Set the {name} of {id} to {value}" if value else f"Reset the {name} of {id}"
    return desk.done(action, url("/studio/item", id=id))


@router.post("/item/hide")
def hide_item(desk: TheDesk, id: Field, hidden: Switch, back: Field = "") -> Response:
    desk.shop.catalog.hide(id, hidden)
    return desk.done(f"{'Hid' if hidden else 'Restored'} the item {id}", back)


@router.post("/item/remove")
def remove_item(desk: TheDesk, id: Field) -> Response:
    desk.shop.catalog.remove_item(id)
    return desk.done(f"Removed the item {id}", "/studio/items")


@router.get("/looks")
def looks(desk: TheDesk, page: int = 1, search: str = "", status: str = "") -> Response:
    found = desk.shop.studio.listings.outfits(page, search=search, status=status)
    return desk.page("looks", looks=found, statuses=OUTFIT_STATUSES)


@router.post("/look/approve")
def approve_look(desk: TheDesk, id: Field, back: Field = "") -> Response:
    desk.shop.catalog.approve_outfit(id)
    return desk.done(f"Approved the look {id}", back)


@router.post("/look/hide")
def hide_look(desk: TheDesk, id: Field, hidden: Switch, back: Field = "") -> Response:
    desk.shop.catalog.hide_outfit(id, hidden)
    return desk.done(f"{'Hid' if hidden else 'Restored'} the look {id}", back)


@router.post("/look/remove")
def remove_look(desk: TheDesk, id: Field, back: Field = "") -> Response:
    desk.shop.catalog.remove_outfit(id)
    return desk.done(f"Removed the look {id}", back)


@router.get("/gaps")
def gaps(desk: TheDesk, gap: str = "", page: int = 1) -> Response:
    found = desk.shop.studio.gaps
    if gap:
        return desk.page("gap", gap=found.get(gap, page))
    return desk.page("gaps", gaps=found.all(), coverage=found.coverage(), slots=SLOTS)
