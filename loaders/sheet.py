"""The columns of graphrec's own files. Every reader hands over its rows in these terms."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from graphrec.domain import KINDS

COLUMNS = {
    "items": (
        *("item_id", "product_id", "title", "description", "details", "category", "slot"),
        *("audience", "brand", "image", "url", "price", "currency", "available", "listed_at"),
        *KINDS,
    ),
    "variants": ("item_id", "sku", "size", "stock"),
    "outfits": ("outfit_id", "item_id", "user_id", "created_at", "split"),
    "interactions": (
        *("user_id", "item_id", "outfit_id", "event", "timestamp", "event_id", "order_id"),
        *("visit_id", "rating", "split"),
    ),
}

# A table needs one column of each group.
REQUIRED = {
    "items": (("item_id",),),
    "variants": (("item_id",), ("sku",)),
    "outfits": (("outfit_id",), ("item_id",)),
    "interactions": (("user_id",), ("item_id", "outfit_id")),
}


@dataclass(frozen=True)
class Sheet:
    """Unchecked rows of one table: text cells, indexed by their line in the file."""

    table: str
    path: Path
    rows: pd.DataFrame
    fills_gaps: bool = False  # Its items count only where no other sheet describes them.


def has_required(table: str, columns: Collection[str]) -> bool:
    return all(any(column in columns for column in group) for group in REQUIRED[table])


def describe_required(table: str) -> str:
    return " and ".join(" or ".join(group) for group in REQUIRED[table])
