"""Shopify's orders export. Names, addresses, phone numbers and notes are not even read."""

import pandas as pd

from graphrec.loaders import cells
from graphrec.loaders.formats.shopify import without_apostrophe
from graphrec.loaders.sheet import BadRow, Sheet
from graphrec.loaders.source import Source
from graphrec.loaders.tables import table_in

_ORDER = ["email", "created_at", "cancelled_at", "financial_status", "total", "refunded_amount"]
_LINE = ["name", "lineitem_sku", "lineitem_name", "lineitem_quantity"]
_UNDONE = ["refunded", "voided", "expired"]


def read(source: Source) -> list[Sheet]:
    rows = table_in(
        source,
        lambda keys: "name" in keys and ("lineitem_sku" in keys or "lineitem_name" in keys),
        wanted={*_ORDER, *_LINE}.__contains__,
    )
    if rows is None:
        return []
    rows = rows.reindex(columns=_ORDER + _LINE, fill_value="").astype("str")
    nameless = rows.name.eq("")
    source.faults += [BadRow(source.file.label, n, "Name is empty") for n in rows.index[nameless]]
    rows = rows[~nameless]
    # What holds for the whole order stands on its first line only.
    stated = rows[_ORDER].mask(rows[_ORDER].eq(""))
    rows[_ORDER] = stated.groupby(rows.name).transform("first").fillna("").astype("str")
    total, refunded = _amounts(rows.total), _amounts(rows.refunded_amount)
    undone = (
        ~rows.cancelled_at.str.lower().isin(cells.BLANKS)
        | rows.financial_status.str.lower().isin(_UNDONE)
        | ((refunded > 0) & (refunded >= total))
    )
    gone = rows.name[undone].unique()
    rows = rows[~undone]
    lines = pd.DataFrame(
        {
            # Without an address, an order still shows what was bought together.
            "user_id": rows.email.where(rows.email.str.contains("@"), "guest:" + rows.name),
            "sku": without_apostrophe(rows.lineitem_sku),
            "_name": rows.lineitem_name,
            "quantity": rows.lineitem_quantity,
            "timestamp": rows.created_at,
            "order_id": rows.name,
        }
    )
    notes = [f"Cancelled or fully refunded orders, which are no purchases: {len(gone):,}."]
    orders = dict.fromkeys([*gone, *rows.name.unique()], 0)
    return [
        Sheet(
            "interactions", source.file, lines, "Shopify orders", notes[: len(gone)], orders=orders
        )
    ]


def _amounts(texts: pd.Series) -> pd.Series:
    distinct = list(texts.unique())
    parsed = zip(distinct, cells.numbers(distinct), strict=True)
    return texts.map({text: n for text, n in parsed if isinstance(n, float)}).astype(float)
