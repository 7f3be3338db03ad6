"""CSV, xlsx, Parquet and JSON Lines as a frame of text, indexed by line number."""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd

from graphrec.errors import InputError

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".parquet", ".jsonl", ".ndjson")
MAX_BYTES = 2**30
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Lines of titles and notes that may stand above the header.

# Whether a row of column keys is the header.
IsHeader = Callable[[Sequence[str]], bool]


def column_key(name: object) -> str:
    """`Item ID`, `item-id` and `itemId` are one column."""
    words = re.sub(r"(?<=[a-z])(?=I[dD]\b)", " ", str(name))
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


def split_name(path: Path) -> tuple[str, str]:
    """`Items.CSV.gz` is ("items", ".csv")."""
    name = Path(path.name.lower().removesuffix(".gz"))
    return name.stem, name.suffix


def read_table(path: Path, is_header: IsHeader, own_names: bool = False) -> pd.DataFrame | None:
    """The rows under the header, or None if the file has no such header.

    Columns are named by their keys, unless `own_names` keeps the file's spelling.
    """
    for grid in _grids(path, is_header):
        for line, cells in grid.head(_HEADER_WITHIN).iterrows():
            if is_header([column_key(cell) for cell in cells]):
                rows = _under_header(path, cells, grid[grid.index > line])
                return rows if own_names else rows.rename(columns=column_key)
    return None


def read_headless(path: Path, width: int) -> pd.DataFrame | None:
    """The rows of a file without a header; None unless they are `width` cells wide."""
    for grid in _grids(path, lambda cells: len(cells) == width and all(cells)):
        if not grid.iloc[:, width:].ne("").any(axis=None):
            return grid.iloc[:, :width]
    return None


def _grids(path: Path, is_header: IsHeader) -> Iterable[pd.DataFrame]:
    """Each sheet of the file: trimmed text cells, without empty rows."""
    suffix = split_name(path)[1]
    try:
        content = _content(path)
        if suffix == ".xlsx":
            sheets = pd.read_excel(
                io.BytesIO(content), None, header=None, dtype=str, na_filter=False
            )
            grids = [sheet.set_axis(sheet.index + 1) for sheet in sheets.values()]
        elif suffix == ".parquet":
            frame = pd.read_parquet(io.BytesIO(content), dtype_backend="pyarrow")
            frame = frame.reset_index() if any(frame.index.names) else frame
            grids = [_with_header_row(frame.set_axis(range(1, len(frame) + 1)))]
        elif suffix in (".jsonl", ".ndjson"):
            grids = [_with_header_row(_json_lines(path, _text(path, content)))]
        else:
            grids = _delimited(path, _text(path, content), is_header)
    except (OSError, EOFError, ValueError, KeyError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    for grid in grids:
        cells = grid.astype("str").fillna("").apply(lambda column: column.str.strip())
        yield cells[cells.ne("").any(axis=1)]


def _content(path: Path) -> bytes:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        content = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else None
    if content is None or len(content) > MAX_BYTES:
        raise InputError(f"{path} holds more than {MAX_BYTES >> 30} GiB. Split it into parts.")
    return content


def _text(path: Path, content: bytes) -> str:
    decoded = charset_normalizer.from_bytes(content).best()
    if decoded is None:
        raise InputError(f"{path} is not text. Save it as CSV in UTF-8.")
    return str(decoded).removeprefix("\ufeff")


def _delimited(path: Path, text: str, is_header: IsHeader) -> list[pd.DataFrame]:
    lines = io.StringIO(text, newline=None)
    opening = list(islice(lines, _HEADER_WITHIN))
    for skipped, line in enumerate(opening):
        rows = {
            mark: next(csv.reader([line[:100_000]], delimiter=mark), []) for mark in _SEPARATORS
        }
        separator = max(rows, key=lambda mark: len(rows[mark]))
        if is_header([column_key(cell) for cell in rows[separator]]):
            body = "".join(opening[skipped:]) + lines.read()
            return [_parse(path, body, separator, len(rows[separator]), skipped)]
    return []


def _parse(path: Path, body: str, separator: str, width: int, skipped: int) -> pd.DataFrame:
    try:
        grid = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=separator,
            names=range(width + 8),  # Room for stray cells, which are then reported by line.
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        place = re.search(r"(line|row) (\d+)", str(error))
        line = f", line {int(place[2]) + skipped + (place[1] == 'row')}" if place else ""
        unclosed = "EOF inside string" in str(error)
        cause = "a quote is never closed" if unclosed else "more cells than the header has"
        raise InputError(f"{path}{line}: {cause}.") from error
    heights = pd.Series(1, index=grid.index)
    if '"' in body:
        heights += sum(grid[column].str.count("\n") for column in grid)
    return grid.set_axis((heights.cumsum() - heights + 1 + skipped).to_numpy())


def _json_lines(path: Path, text: str) -> pd.DataFrame:
    records = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                # Numbers stay as written: 7.0 and 7 are two ids.
                records[number] = {**json.loads(line, parse_int=str, parse_float=str)}
            except (ValueError, TypeError, RecursionError):
                raise InputError(f"{path}, line {number}: not a JSON object.") from None
    return pd.DataFrame(list(records.values()), index=list(records), dtype=object)


def _with_header_row(frame: pd.DataFrame) -> pd.DataFrame:
    header = pd.DataFrame([frame.columns], columns=frame.columns, index=[0])
    return pd.concat([header, frame.astype("str")])


def _under_header(path: Path, header: pd.Series, rows: pd.DataFrame) -> pd.DataFrame:
    names = header.map(column_key)
    last_named = names.index.get_loc(names[names != ""].index[-1])
    stray = rows.iloc[:, last_named + 1 :].ne("").any(axis=1)
    if stray.any():
        raise InputError(
            f"{path}, line {stray.idxmax()}: more cells than the header has. "
            "A cell that holds the separator needs quotes."
        )
    names = names[names != ""]
    if names.duplicated().any():
        raise InputError(f"{path}: the column {names[names.duplicated()].iloc[0]} stands twice.")
    rows = rows[names.index]
    repeated_header = rows.eq(header[names.index]).all(axis=1)  # From files joined end to end.
    return rows[~repeated_header].set_axis(list(header[names.index]), axis=1)
