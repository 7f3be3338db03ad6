"""Small catalogues and vocabularies to ask about."""

import io

import numpy as np
import pandas as pd
from PIL import Image

from graphrec.domain import KINDS

COLUMNS = [
    *("product_id", "title", "description", "category", "slot", "audience", "brand", "details"),
    *("photo", *KINDS),
]


def items(*rows):
    """Items with the ids "0", "1" and so on."""
    table = pd.DataFrame([dict.fromkeys(COLUMNS, "") | row for row in rows], columns=COLUMNS)
    return table.set_axis([str(n) for n in range(len(rows))])


def shirts(count):
    return items(*({"title": f"Navy shirt {n}"} for n in range(count)))


def picture(color="red", side=40):
    Image.new("RGB", (side, side), color).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def vocabulary(**sizes):
    rows = [(kind, f"v{n:03}") for kind, size in sizes.items() for n in range(size)]
    return pd.DataFrame(rows, columns=["kind", "name"])


def all_alike(kind, names):
    return np.ones((len(names), len(names)))


def neighbours_alike(kind, names):
    """Only values whose numbers are at most two apart are related."""
    numbers = np.array([int(name[1:]) for name in names])
    return (abs(numbers[:, None] - numbers) <= 2) * 0.8


def attributes(outcome, item="0"):
    rows = outcome.rows[outcome.rows["item_id"] == item]
    return dict(zip(rows["kind"], rows["name"], strict=True))
