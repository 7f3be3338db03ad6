"""Writing the catalogue: items with their photos and categories, and their sizes."""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from graphrec.ingest import stock
from graphrec.ingest.merge import Change, merge
from graphrec.loaders.formats import shopify
from graphrec.loaders.sheet import Sheet
from graphrec.progress import bar
from graphrec.store.graph import Graph, Row, Run

_BATCH = 2_000
_NO_CONTENT = {"price", "currency", "available", "url", "listed_at"}  # Attributes ignore these.

# An item's id, and what to change in it, given how it is stored.
Edit = tuple[str, Callable[[Row], Change]]


def images_of(sheet: Sheet) -> list[str | None]:
    """Where each item's photo is to be had. A copy in `image_file` saves fetching `image`."""
    columns = [sheet.rows[name].tolist() for name in ("image_file", "image") if name in sheet.rows]
    return [next(filter(None, cells), None) for cells in zip(*columns, strict=True)]


def write_items(graph: Graph, sheet: Sheet, digests: Mapping[str, str]) -> dict[str, Change]:
    """Write the columns that the sheet has. Returns the items that changed or kept an edit."""
    return _apply(graph, edits_of(sheet, digests), len(sheet.rows))


def edits_of(sheet: Sheet, digests: Mapping[str, str], relists: bool = True) -> Iterator[Edit]:
    """If it `relists`, a full row shows an item again that a sync has hidden."""
    images, names = images_of(sheet), list(sheet.rows)
    for place, cells in enumerate(sheet.rows.itertuples(index=False, name=None)):
        row = dict(zip(names, cells, strict=True))
        row.pop("image_file", None)
        # Where the photo cannot be read, the item keeps the one it had.
        if images and (images[place] is None or images[place] in digests):
            row["photo"] = digests.get(images[place] or "")
        if sheet.format == shopify.FORMAT and "title" in row:
            row["shopify_title"] = row["title"]
        yield row.pop("item_id"), partial(_merge_row, row, relists)


def set_listed(graph: Graph, ids: Sequence[str], listed: bool) -> dict[str, Change]:
    """Hide items until a file lists them again, or show those that were so hidden."""
    stated = {} if listed else {"available": None}
    edit = partial(merge, stated=stated, guesses={"available": listed}, firm=True)
    return _apply(graph, ((item, edit) for item in ids), len(ids))


def write_variants(graph: Graph, sheet: Sheet) -> None:
    graph.write_batches("import/variants", rows := variant_rows(sheet), label="variants")
    again = sorted(stock.counted_items(rows).intersection(graph.read("import/sold_out")[0]["ids"]))
    _apply(graph, ((item, stock.left_to_sizes) for item in again), len(again))


def variant_rows(sheet: Sheet) -> list[Row]:
    # `available` outranks the stock, so an older one must not outlast a new count. Only in a shop
    # system's export is it a policy, to sell beyond the stock, of which an inventory says nothing.
    cleared = {"available": None} if "stock" in sheet.rows and sheet.format == "table" else {}
    return [
        {"item": record.pop("item_id"), "sku": record.pop("sku"), "properties": cleared | record}
        for record in sheet.rows.drop_duplicates().to_dict("records")
    ]


def changes_content(change: Change) -> bool:
    return bool(change.values.keys() - _NO_CONTENT)


def _merge_row(row: Row, relists: bool, stored: Row) -> Change:
    stated = {name: value for name, value in row.items() if not name.startswith("_")}
    guesses = {"slot": row["_slot"] or "other", "audience": row["_audience"]}
    if relists or "available" in stated or "available" not in stored:
        guesses["available"] = True
    firm = "category" in row or ("title" in row and stored.get("category") is None)
    change = merge(stored, stated, guesses, firm)
    return stock.marked(change, stored, sold_out=False) if "available" in stated else change


def _apply(graph: Graph, edits: Iterator[Edit], count: int) -> dict[str, Change]:
    changes: dict[str, Change] = {}
    with bar("Writing items", count, "items") as progress:
        while batch := list(islice(edits, _BATCH)):
            changes |= graph.transaction(partial(apply_edits, batch))
            progress.update(len(batch))
    return changes


def apply_edits(batch: Sequence[Edit], run: Run) -> dict[str, Change]:
    [found] = run("import/stored_items", ids=[item for item, _ in batch])
    stored = {properties["id"]: properties for properties in found["stored"]}
    changes = {item: edit(stored.get(item, {})) for item, edit in batch}
    rows: list[Any] = [
        [item, c.values | c.marks] for item, c in changes.items() if c.values or c.marks
    ]
    categories = [[item, values.pop("category")] for item, values in rows if "category" in values]
    if rows:
        run("import/items", rows=rows)
    if categories:
        run("import/categories", rows=categories)
    if any(map(changes_content, changes.values())):
        # In the same transaction, so that attributes count as stale even if the run is cut short.
        run("schema/set_state", properties={"catalog": uuid.uuid4().hex})
    return {
        item: Change(dict.fromkeys(change.values), kept=change.kept)
        for item, change in changes.items()
        if change.values or change.kept
    }
