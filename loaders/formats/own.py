"""graphrec's own files, and any table whose columns have usual names."""

from collections.abc import Sequence

import pandas as pd

from graphrec.domain import SPLITS
from graphrec.loaders.names import is_personal, renamed, table_named
from graphrec.loaders.offers import item_id
from graphrec.loaders.sheet import COLUMNS, Sheet, has_required
from graphrec.loaders.source import Source
from graphrec.loaders.spreadsheet import from_text
from graphrec.loaders.tables import table_in

_OF_A_CATALOGUE = {"price", "category", "image", "brand", "color", "description", "slot"}
_OF_A_HISTORY = {"order_id", "user_id", "outfit_id", "visit_id"}
_NOT_SHOWN = ["draft", "archived", "hidden", "inactive", "disabled", "discontinued", "sold out"]
_UNDONE = ["cancelled", "canceled", "refunded", "returned", "voided", "failed"]


def is_meant(source: Source) -> bool:
    """In a folder, only its name shows that a table is meant: items.csv, orders_2026.csv."""
    return bool(_hint(source)) or source.stem.startswith(SPLITS)


def read(source: Source) -> list[Sheet]:
    rows = table_in(source, lambda header: _table_of(source, header) is not None)
    if rows is None:
        return []
    header = list(rows)
    table = _table_of(source, header) or ""
    rows = pd.DataFrame({name: from_text(rows[name]) for name in header})
    rows = rows.set_axis(renamed(table, header), axis=1)
    if source.stem in SPLITS and "split" in COLUMNS[table] and "split" not in rows:
        rows = rows.assign(split=source.stem)
    if table == "items":
        return _catalogue(source, rows, header)
    if table == "interactions":
        return [_history(source, rows, header)]
    return [Sheet(table, source.file, rows)]


def _hint(source: Source) -> str | None:
    return table_named(source.worksheet) or table_named(source.stem)


def _table_of(source: Source, header: Sequence[str]) -> str | None:
    hint = _hint(source)
    fitting = [t for t in COLUMNS if has_required(t, renamed(t, header))]
    if hint in (source.stem, source.worksheet.lower()) and hint:
        return hint if hint in fitting else None
    if "items" in fitting and not _is_catalogue(header, hint):
        fitting.remove("items")
    elif "variants" in fitting and "items" in fitting and hint != "variants" and _describes(header):
        fitting.remove("variants")
    # The table that the name hints at, else the one that explains most columns.
    return max(
        reversed(fitting),
        key=lambda t: (t == hint, len({*renamed(t, header)} & {*COLUMNS[t]})),
        default=None,
    )


def _is_catalogue(header: Sequence[str], hint: str | None) -> bool:
    """Customers and orders have ids and names too, and must never become items."""
    is_history = _OF_A_HISTORY.intersection(renamed("interactions", header))
    if is_history or any(map(is_personal, header)) or hint in ("outfits", "interactions"):
        return False
    return hint == "items" or "item_id" in header or _describes(header)


def _describes(header: Sequence[str]) -> bool:
    return not _OF_A_CATALOGUE.isdisjoint(renamed("items", header))


def _catalogue(source: Source, rows: pd.DataFrame, header: Sequence[str]) -> list[Sheet]:
    id_column = header[list(rows).index("item_id")]
    if "status" in rows and "available" not in rows:
        shown = ~rows.status.str.lower().isin(_NOT_SHOWN)
        rows = rows.drop(columns="status").assign(available=shown.astype("str"))
    if "size" in rows and id_column != "sku" and rows.item_id.duplicated().any():
        if id_column != "item_id" and "color" in rows:
            ids = list(map(item_id, rows.item_id, rows.color))
            rows = rows.assign(product_id=rows.item_id, item_id=ids)
        return [Sheet("offers", source.file, rows)]
    if "sku" not in rows and "stock" not in rows:
        return [Sheet("items", source.file, rows)]
    columns = rows.columns.intersection(["sku", "size", "stock"])
    skus = rows.sku.mask(rows.sku.eq(""), rows.item_id) if "sku" in rows else rows.item_id
    return [
        Sheet("items", source.file, rows.drop(columns=columns)),
        Sheet("variants", source.file, rows[["item_id", *columns]].assign(sku=skus)),
    ]


def _history(source: Source, rows: pd.DataFrame, header: Sequence[str]) -> Sheet:
    if "date" in header and "time" in rows and "datetime" not in header:
        rows = rows.assign(timestamp=(rows.timestamp + " " + rows.time).str.strip())
        rows = rows.drop(columns="time")
    if "status" not in rows:
        return Sheet("interactions", source.file, rows)
    undone = rows.status.str.lower().str.removeprefix("wc-").isin(_UNDONE)
    notes = [f"Rows of cancelled or refunded orders, which are no purchases: {undone.sum():,}."]
    kept = rows[~undone].drop(columns="status")
    return Sheet("interactions", source.file, kept, notes=notes if undone.any() else ())
