"""Results go to standard output, and remarks to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING

from graphrec.loaders.spreadsheet import write_csv

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A shop's text cannot steer the terminal."""
    return _CONTROL.sub(" ", text)


def say(text: str = "") -> None:
    print(printable(text))


def remark(notes: Iterable[str]) -> None:
    for note in notes:
        print(printable(note), file=sys.stderr)


def print_json(value: object) -> None:
    def plain(part: object) -> object:
        return asdict(part) if is_dataclass(part) and not isinstance(part, type) else str(part)

    print(json.dumps(value, default=plain, indent=2, ensure_ascii=False))


def print_table(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def print_csv(rows: "pd.DataFrame", header: bool = True) -> None:
    write_csv(rows, sys.stdout, header)
