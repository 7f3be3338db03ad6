"""A call may say that a whole item is sold out. That holds until the next word on its stock.

The item is then unavailable, and marked `sold_out` to tell it from one that was withdrawn.
"""

from collections.abc import Iterable

from graphrec.ingest.merge import Change, merge
from graphrec.store.graph import Row


def whole_stock(in_stock: bool, stored: Row) -> Change:
    change = merge(stored, {"available": in_stock}, {}, firm=True)
    was_offered = stored.get("sold_out") or stored.get("available", True)
    return marked(change, stored, sold_out=was_offered and not in_stock)


def left_to_sizes(stored: Row) -> Change:
    """For an item whose sizes have just been counted."""
    if not stored.get("sold_out"):
        return Change()
    change = merge(stored, {"available": None}, {"available": True}, firm=True)
    return marked(change, stored, sold_out=False)


def marked(change: Change, stored: Row, sold_out: bool) -> Change:
    if sold_out != stored.get("sold_out", False):
        change.marks["sold_out"] = sold_out or None
    return change


def counted_items(sizes: Iterable[Row]) -> set[str]:
    """Of rows for import/variants, the items of those that say something of the stock."""
    return {
        row["item"]
        for row in sizes
        if any(row["properties"].get(name) is not None for name in ("stock", "available"))
    }
