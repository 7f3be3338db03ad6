"""Writing the catalogue: items with their photos and categories, and their sizes."""

from collections import defaultdict
from functools import cache

from graphrec.loaders.images import PhotoFolder
from graphrec.loaders.sheet import Sheet
from graphrec.loaders.wear import audience_of, slot_of
from graphrec.photos import PhotoStore, UnreadablePhotoError
from graphrec.progress import bar, examples
from graphrec.store.graph import Graph, Row


def write_items(graph: Graph, sheet: Sheet, photos: PhotoStore) -> list[str]:
    """Write the columns that the sheet has, and leave the others. Returns notes for the user."""
    records = sheet.rows.drop_duplicates().to_dict("records")
    notes = _keep_photos(sheet, records, photos) if "image" in sheet.rows else []
    categories = [[r["item_id"], r["category"]] for r in records if "category" in r]
    slot, audience = cache(slot_of), cache(audience_of)

    def row(record: Row) -> Row:
        category, title = record.pop("category", None) or "", record.get("title") or ""
        # An audience column has the last word, even where it says "unisex" or nothing.
        guess = None if "audience" in record else audience(category)
        return {
            "id": record.pop("item_id"),
            "slot": record.pop("slot", None) or slot(category),
            "slot_from_title": slot(title),
            "audience_guess": guess,
            "properties": record,
        }

    graph.write_batches("import/items", [row(record) for record in records], label="items")
    graph.write_batches("import/categories", categories, label="categories")
    return notes


def write_variants(graph: Graph, sheet: Sheet) -> None:
    rows = [
        {"item": record.pop("item_id"), "sku": record.pop("sku"), "properties": record}
        for record in sheet.rows.drop_duplicates().to_dict("records")
    ]
    graph.write_batches("import/variants", rows, label="variants")


def _keep_photos(sheet: Sheet, records: list[Row], photos: PhotoStore) -> list[str]:
    """Copy each record's photo into the workspace, and give the record its digest.

    Where the photo cannot be read, the item keeps the one it had.
    """
    failures = defaultdict(list)
    with PhotoFolder(sheet.path.parent) as folder:
        for record in bar("Reading photos", len(records), "items", records):
            try:
                image = record["image"]
                record["photo"] = photos.add(folder.read(image)) if image else None
            except UnreadablePhotoError as error:
                failures[str(error)].append(record["image"])
    return [
        f"Photos left out, {cause} ({len(images):,}): {examples(images)}."
        for cause, images in failures.items()
    ]
