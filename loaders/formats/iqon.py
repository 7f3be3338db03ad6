"""IQON3000: its split files, and the JSON file of each outfit in the full download."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from graphrec.domain import SPLITS
from graphrec.errors import InputError
from graphrec.loaders.sheet import BadRow, BadRowsError, File, Sheet
from graphrec.loaders.source import Source, open_sources
from graphrec.loaders.tables import headless_in
from graphrec.loaders.typed_tables import parse_json
from graphrec.progress import bar

# The `source` of the outfits. Whole outfits hold the split's test pairs, so the two never mix.
WHOLE, SPLIT = "iqon", "iqon_split"
_FORMAT = "IQON3000"
_MARK = b'"setId"'


def read_rows(path: Path) -> pd.DataFrame | None:
    """A split file's rows of user, top, bottom and negative."""
    for source in open_sources(path):
        if (rows := _split_rows(source)) is not None:
            if source.faults:
                raise BadRowsError(source.faults)
            return rows
    return None


def read(source: Source) -> list[Sheet]:
    if source.suffix == ".json" and _MARK in source.content[:1_000] and source.file.folder:
        return _whole_outfits([Path(source.file.label)], source.file, source.faults)
    rows = _split_rows(source) if source.stem in SPLITS else None
    return [] if rows is None else _pairs(rows, source)


def read_folder(folder: Path, faults: list[BadRow]) -> list[Sheet]:
    """The download's `{user}/{setId}/{setId}.json`, or any level of it."""
    paths = sorted(
        path
        for depth in range(4)
        for path in folder.glob("*/" * depth + "*.json")
        if not path.name.startswith(".")
    )
    if not any(_MARK in _opening(path) for path in paths[:100]):
        return []
    return _whole_outfits(paths, File(str(folder), folder), faults)


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1_000)


def _split_rows(source: Source) -> pd.DataFrame | None:
    # A header is told from a row of ids by having no digit.
    rows = headless_in(source, 4, lambda row: all(row) and bool(re.search(r"\d", "".join(row))))
    return None if rows is None else rows.set_axis(["user", "top", "bottom", "negative"], axis=1)


def _pairs(rows: pd.DataFrame, source: Source) -> list[Sheet]:
    """Each row is a user's outfit of two. The negatives stay in the file, for `evaluate`."""
    split = source.stem
    pieces = pd.concat(
        pd.DataFrame(
            {
                "outfit_id": f"{split}:" + rows.user + ":" + rows.top + ":" + rows.bottom,
                "item_id": rows[slot],
                "user_id": rows.user,
                "role": slot,
                "split": split,
                "source": SPLIT,
            }
        )
        for slot in ("top", "bottom")
    )
    # An item's slot is the role that it has in these rows, whatever kind of garment it is.
    items = pieces[["item_id", "role"]].drop_duplicates("item_id").rename(columns={"role": "slot"})
    return [
        Sheet("items", source.file, items, _FORMAT, fills_gaps=split != "train"),
        Sheet("outfits", source.file, pieces.drop(columns="role"), _FORMAT),
    ]


def _whole_outfits(paths: Sequence[Path], file: File, faults: list[BadRow]) -> list[Sheet]:
    """A file's place among the sorted `paths` stands for its line."""
    items: dict[str, dict[str, Any]] = {}
    pieces = []
    for line, path in enumerate(bar("Reading outfits", len(paths), "files", paths), 1):
        try:
            outfit = parse_json("".join(open_sources(path)[0].lines()))
            found = [_item(entry, path.parent, file) | {"line": line} for entry in outfit["items"]]
            pieces += [(line, outfit["setId"], x["item_id"], outfit["user"], WHOLE) for x in found]
        except (ValueError, InputError) as error:
            faults.append(BadRow(str(path), 1, str(error).removeprefix(str(path)).strip()))
        except (LookupError, TypeError, AttributeError):
            faults.append(BadRow(str(path), 1, "not an outfit with setId, user and items"))
        else:
            for item in found:
                items.setdefault(str(item["item_id"]), item)
    tables = {
        "items": pd.DataFrame(list(items.values()), columns=None if items else ["line", "item_id"]),
        "outfits": pd.DataFrame(
            pieces, None, ["line", "outfit_id", "item_id", "user_id", "source"]
        ),
    }
    return [
        Sheet(table, file, rows.set_index("line").astype("str").fillna(""), _FORMAT)
        for table, rows in tables.items()
    ]


def _item(entry: dict[str, Any], beside: Path, file: File) -> dict[str, Any]:
    def lines(key: str, label: str) -> str:
        return "\n".join(text.removeprefix(label).strip() for text in entry.get(key) or ()).strip()

    category, _, color = (entry.get("category x color") or "").partition("×")
    photo = beside / f"{entry['itemId']}_m.jpg"
    saved = file.folder and photo.is_relative_to(file.folder) and photo.is_file()
    price = entry.get("price") or ""
    return {
        "item_id": entry["itemId"].strip(),
        "title": (entry.get("itemName") or "").strip(),
        "description": lines("expressions", "アイテム説明"),
        "details": lines("options", ""),
        "category": category.strip(),
        "color": color.strip(),
        "brand": lines("brands", "ブランド："),
        "price": price if re.search(r"\d", price) else "",
        "currency": "JPY",
        "url": entry.get("itemUrl"),
        "image": photo.relative_to(file.folder or "").as_posix() if saved else entry.get("imgUrl"),
    }
