"""Rows given as mappings, checked as the rows of a file are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

import pandas as pd

from graphrec.errors import InputError
from graphrec.ingest.plan import Plan, Terms, add_sheet
from graphrec.loaders.sheet import COLUMNS, File, Sheet
from graphrec.progress import examples
from graphrec.writes.ids import check_batch, checked_text

Given = Mapping[str, object]

_FIELDS = {
    "items": [name for name in COLUMNS["items"] if name != "image_file"],
    "variants": COLUMNS["variants"],
}


def sheets_of(table: str, rows: Sequence[Given], terms: Terms) -> list[Sheet]:
    """A sheet for each set of fields, since a field that a row leaves out must stay as it is."""
    check_batch("rows", rows)
    alike: dict[tuple[str, ...], dict[int, dict[str, str]]] = defaultdict(dict)
    for number, row in enumerate(rows, 1):
        cells = _cells(table, number, row)
        alike[tuple(sorted(cells))][number] = cells
    plan = Plan(terms)
    for numbered in alike.values():
        text = pd.DataFrame.from_dict(numbered, orient="index", dtype="str")
        # Stock with no SKU is the whole item's, and is checked under the item's id.
        if table == "variants" and "sku" not in text:
            text = text.assign(sku=text.item_id, _whole="yes")
        add_sheet(plan, Sheet(table, File(table, None, typed=True), text))
    if faults := [f"Row {fault.line}: {fault.cause}" for fault in sorted(plan.rejects.faults)]:
        raise InputError(f"Nothing was written. {examples(faults)}.")
    return plan.sheets


def _cells(table: str, number: int, row: Given) -> dict[str, str]:
    cells = {"item_id": ""}
    for name, value in row.items():
        field = "item_id" if name == "id" else name
        if field not in _FIELDS[table]:
            raise InputError(
                f"Row {number}: there is no field {name!r}. Use {', '.join(_FIELDS[table])}."
            )
        if not isinstance(value, str | int | float | date | None):
            raise InputError(f"Row {number}: {name} must be text, a number, a time or null.")
        text = value.isoformat() if isinstance(value, date) else "" if value is None else str(value)
        cells[field] = checked_text(f"Row {number}: {name}", text).strip()
    if cells.get("sku") == "":
        del cells["sku"]
    if cells.get("size") and "sku" not in cells:  # It would set the stock of every size.
        raise InputError(f"Row {number}: give the size's sku, or no size to mean the whole item.")
    return cells
