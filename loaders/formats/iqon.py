"""IQON3000's split files: train, valid and test, with rows of user, top, bottom, negative."""

from pathlib import Path

import pandas as pd

from graphrec.domain import SPLITS
from graphrec.loaders.sheet import Sheet
from graphrec.loaders.tables import read_headless, split_name


def read_rows(path: Path) -> pd.DataFrame | None:
    rows = read_headless(path, width=4)
    # A header is told from a row of ids by having no digit.
    if rows is None or rows.empty or not rows.iloc[0].str.contains(r"\d").any():
        return None
    return rows.set_axis(["user", "top", "bottom", "negative"], axis=1)


def read(path: Path, named: bool) -> list[Sheet]:
    """Each row is a user's outfit of two. The negatives stay in the file, for `evaluate`."""
    split = split_name(path)[0]
    rows = read_rows(path) if split in SPLITS else None
    if rows is None:
        return []
    pieces = pd.concat(
        pd.DataFrame(
            {
                "outfit_id": f"{split}:" + rows.user + ":" + rows.top + ":" + rows.bottom,
                "item_id": rows[slot],
                "user_id": rows.user,
                "role": slot,
                "split": split,
            }
        )
        for slot in ("top", "bottom")
    )
    # An item's slot is the role that it has in these rows, whatever kind of garment it is.
    items = pieces[["item_id", "role"]].drop_duplicates("item_id").rename(columns={"role": "slot"})
    return [
        Sheet("items", path, items, fills_gaps=split != "train"),
        Sheet("outfits", path, pieces.drop(columns="role")),
    ]
