"""graphrec's own files: items, variants, outfits and interactions."""

from collections.abc import Sequence
from pathlib import Path

from graphrec.domain import SPLITS
from graphrec.errors import InputError
from graphrec.loaders.sheet import COLUMNS, Sheet, describe_required, has_required
from graphrec.loaders.tables import read_table, split_name

# Other usual names of a column, understood where the file lacks the column itself.
_USER = ("customer_id", "user", "customer")
_ITEM = ("article_id", "item")
_ALIASES = {
    "items": {
        "item_id": (*_ITEM, "id"),
        "title": ("name", "product_name"),
        "color": ("colour",),
        "image": ("image_url", "image_link", "photo"),
        "audience": ("gender",),
        "available": ("availability", "in_stock"),
    },
    "variants": {"item_id": _ITEM, "stock": ("quantity",)},
    "outfits": {"item_id": _ITEM, "user_id": _USER, "created_at": ("timestamp", "date")},
    "interactions": {
        "item_id": _ITEM,
        "user_id": _USER,
        "event": ("event_type", "action", "type"),
        "timestamp": ("date", "time", "datetime", "created_at"),
        "visit_id": ("session_id",),
    },
}


def read(path: Path, named: bool) -> list[Sheet]:
    stem = split_name(path)[0]
    by_name = next((table for table in COLUMNS if stem == table), None)
    # In a folder, only a file's name shows that it is meant: items.csv, interactions_2026.csv.
    if not (named or stem.startswith((*COLUMNS, *SPLITS))):
        return []

    def table_of(header: Sequence[str]) -> str | None:
        fitting = [t for t in COLUMNS if has_required(t, _renamed(t, header))]
        if by_name:
            return by_name if by_name in fitting else None
        # The table that the name hints at, else the one that explains most columns.
        return max(
            reversed(fitting),
            key=lambda t: (stem.startswith(t), len({*_renamed(t, header)} & {*COLUMNS[t]})),
            default=None,
        )

    rows = read_table(path, lambda header: table_of(header) is not None)
    table = None if rows is None else table_of(list(rows))
    if rows is None or table is None:
        if by_name:
            raise InputError(
                f"{path} has no header with {describe_required(by_name)}. "
                "Rename the columns, or describe them with --mapping."
            )
        return []
    rows = rows.set_axis(_renamed(table, list(rows)), axis=1)
    if stem in SPLITS and "split" in COLUMNS[table] and "split" not in rows:
        rows = rows.assign(split=stem)
    return [Sheet(table, path, rows)]


def _renamed(table: str, header: Sequence[str]) -> list[str]:
    renames = {}
    for column, aliases in _ALIASES[table].items():
        if column not in header and (present := [name for name in aliases if name in header]):
            renames[present[0]] = column
    return [renames.get(name, name) for name in header]
