"""The columns of graphrec's own files. Every reader hands over its rows in these terms."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from graphrec.domain import KINDS
from graphrec.errors import InputError

COLUMNS = {
    "items": (
        *("item_id", "product_id", "title", "description", "details", "category", "slot"),
        *("audience", "brand", "image", "image_file", "url", "price", "currency", "available"),
        *("listed_at", *KINDS),
    ),
    "variants": ("item_id", "sku", "size", "stock", "available"),
    "outfits": ("outfit_id", "item_id", "user_id", "created_at", "split", "source"),
    "interactions": (
        *("user_id", "item_id", "outfit_id", "event", "timestamp", "event_id", "order_id"),
        *("visit_id", "rating", "split", "sku", "quantity"),
    ),
}

# A table needs one column of each group. Readers have three tables beside the own ones:
# `offers` has a row per size, which is folded into items and variants; `counts` has a row per size
# and warehouse; `pairings` has a row per product, with the products that the shop shows beside it.
REQUIRED = {
    "items": (("item_id",),),
    "variants": (("item_id",), ("sku",)),
    "outfits": (("outfit_id",), ("item_id",)),
    "interactions": (("user_id",), ("item_id", "outfit_id", "sku", "_name")),
    "offers": (("item_id",),),
    "counts": (("item_id",),),
    "pairings": (("product_id",),),
}

PIECE = "order:"  # How the event id of an order's piece begins.
_SHOWN = 10


@dataclass(frozen=True)
class File:
    label: str  # How messages name it.
    folder: Path | None  # Where its photos may lie. None for a download.
    typed: bool = False  # Whether its numbers were stored as numbers, not typed by a person.

    @property
    def name(self) -> str:
        return Path(self.label).name


@dataclass(frozen=True)
class Sheet:
    """Rows of one table, indexed by their line in the file. Cells are text until checked.

    A column whose name starts with `_` is evidence for a later step, and is not stored.
    """

    table: str
    file: File
    rows: pd.DataFrame
    format: str = "table"
    notes: Sequence[str] = ()
    fills_gaps: bool = False  # Its items count only where no other sheet describes them.
    whole_products: bool = False  # It lists every colour and size of the products that it has.
    # How many pieces each order has now, so that those stored earlier and since refunded can go.
    orders: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, order=True)
class BadRow:
    file: str
    line: int
    cause: str


class BadRowsError(InputError):
    def __init__(self, rows: Collection[BadRow], remedy: str = "Correct these rows") -> None:
        self.rows = sorted(set(rows))
        lines = [f"{row.file}, line {row.line}: {row.cause}" for row in self.rows[:_SHOWN]]
        if len(self.rows) > _SHOWN:
            lines.append(f"... and {len(self.rows) - _SHOWN:,} more")
        super().__init__("\n".join([f"{remedy}:", *lines]))


def has_required(table: str, columns: Collection[str]) -> bool:
    return all(any(column in columns for column in group) for group in REQUIRED[table])


def describe_required(table: str) -> str:
    named = ([name for name in group if not name.startswith("_")] for group in REQUIRED[table])
    return " and ".join(" or ".join(group) for group in named)


def order_prefix(order: str) -> str:
    """The event id of an order's piece is this, and the piece's number."""
    return f"{PIECE}{order}:"
