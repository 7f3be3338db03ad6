"""Text that a spreadsheet would run as a formula gets an apostrophe, and loses it on import."""

import re
from pathlib import Path
from typing import IO, TYPE_CHECKING

from graphrec.files import replacing

if TYPE_CHECKING:
    import pandas as pd

# A signed number or a plain word is harmless. Apostrophes count, so that the step can be undone.
_FORMULA = re.compile(r"'*\s*(?:[=@]|[-+](?![\w.]*(?:[eE][-+]\d+)?\Z))")


def as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text(cells: "pd.Series") -> "pd.Series":
    marked = cells.str.startswith("'")
    if not marked.any():
        return cells
    return cells.mask(marked, cells[marked].map(lambda c: c[1:] if _FORMULA.match(c) else c))


def write_csv(rows: "pd.DataFrame", out: IO[str], header: bool = True) -> None:
    safe = rows.copy()
    for name in rows.select_dtypes(exclude="number"):
        safe[name] = rows[name].map(as_text)
    safe.rename(columns=as_text).to_csv(out, index=False, header=header, lineterminator="\n")


def save_csv(rows: "pd.DataFrame", path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as out:
        write_csv(rows, out)
