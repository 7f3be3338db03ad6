"""Finding a table's header, and giving the rows under it as text, indexed by line number."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from graphrec.errors import InputError
from graphrec.loaders.limits import MAX_BYTES, check_shape
from graphrec.loaders.sheet import BadRow, BadRowsError
from graphrec.loaders.source import Source, open_sources
from graphrec.progress import log

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # Lines of titles and notes that may stand above the header.
_ROWS_AT_ONCE = 20_000
_FOOTER = re.compile(r"(?i)(?:grand )?totals?:?|summe|合計|```")
_STRAY = "more cells than the header has; a cell that holds the separator needs quotes"

# Whether a row of column keys is the header.
IsHeader = Callable[[Sequence[str]], bool]

csv.field_size_limit(MAX_BYTES)  # A cell that is too long is reported later, with its column.


def column_key(name: object) -> str:
    """`Item ID`, `item-id` and `itemId` are one column."""
    words = re.sub(r"(?<=[a-z])(?=I[dD]\b)", " ", unicodedata.normalize("NFKC", str(name)))
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


def read_table(path: Path, is_header: IsHeader, own_names: bool = False) -> pd.DataFrame | None:
    """The file's first table with such a header, or None. Any bad row is an error."""
    for source in open_sources(path):
        rows = table_in(source, is_header, own_names)
        if rows is not None:
            if source.faults:
                raise BadRowsError(source.faults)
            return rows
    return None


def table_in(
    source: Source,
    is_header: IsHeader,
    own_names: bool = False,
    wanted: Callable[[str], object] = bool,
) -> pd.DataFrame | None:
    """The rows under the header, or None. Rows that do not fit it join the source's faults.

    Columns are named by their keys, unless `own_names` keeps the file's spelling.
    Only those with a `wanted` key are read.
    """
    for line, separator, header in _openings(source):
        keys = [column_key(cell) for cell in header]
        if any(keys) and is_header(keys):
            places = [place for place, key in enumerate(keys) if key and wanted(key)]
            chosen = pd.Index([keys[place] for place in places])
            if chosen.has_duplicates:
                twice = chosen[chosen.duplicated()][0]
                raise InputError(f"{source.file.label}: the column {twice} stands twice.")
            width = max(place for place, key in enumerate(keys) if key) + 1
            rows = _body(source, line + 1, separator, width, places)
            names = [header[place] for place in places]
            rows = rows[~rows.eq(names).all(axis=1)]  # A header again, in files joined end to end.
            rows = _without_footer(rows, source)
            return rows.set_axis(names if own_names else chosen, axis=1)
    return None


def headless_in(source: Source, width: int, fits: IsHeader) -> pd.DataFrame | None:
    """The rows of a table without a header, if its first row is that wide and `fits`."""
    for line, separator, cells in _openings(source):
        if any(cells):
            if len(cells) < width or any(cells[width:]) or not fits(cells[:width]):
                return None
            return _body(source, line, separator, width, range(width))
    return None


def likely_header(source: Source) -> list[str]:
    """The first of the fullest rows near the top."""
    rows = ([cell for cell in cells if cell] for *_, cells in _openings(source))
    return max(rows, key=len, default=[])


def _without_footer(rows: pd.DataFrame, source: Source) -> pd.DataFrame:
    last = rows.tail(1).to_numpy().flatten().tolist()
    if "" not in last or not _FOOTER.fullmatch(last[0]):
        return rows
    log.warning(f"{source.file.label}, line {rows.index[-1]}: {last[0]!r} is taken for a footer.")
    return rows.iloc[:-1]


def _openings(source: Source) -> Iterator[tuple[int, str, list[str]]]:
    """The line, separator and cells of each of the first rows."""
    if source.cells is not None:
        for line, cells in _tidy(source.cells.head(_HEADER_WITHIN)).iterrows():
            yield line, "", cells.tolist()
        return
    for line, text in enumerate(islice(source.lines(), _HEADER_WITHIN), 1):
        rows = {
            mark: next(csv.reader([text[:200_000]], delimiter=mark, skipinitialspace=True), [])
            for mark in _SEPARATORS
        }
        separator = max(rows, key=lambda mark: len(rows[mark]))
        yield line, separator, [cell.strip() for cell in rows[separator]]


def _body(
    source: Source, start: int, separator: str, width: int, places: Sequence[int]
) -> pd.DataFrame:
    label = source.file.label
    if source.cells is not None:
        grid = _tidy(source.cells[source.cells.index >= start])
        stray = grid.iloc[:, width:].ne("").any(axis=1)
        source.faults += [BadRow(label, line, _STRAY) for line in grid.index[stray]]
        return grid[~stray].iloc[:, list(places)]
    check_shape(label, 0, width)
    if source.content.count(b"\n") > _ROWS_AT_ONCE and b'"' not in source.content:
        check_shape(label, source.content.count(b"\n") - start, len(places))
    records, parts, count = _records(source, start, separator), [], 0
    while part := dict(islice(records, _ROWS_AT_ONCE)):
        check_shape(label, count := count + len(part), len(places))
        for line in [line for line, cells in part.items() if len(cells) != width]:
            cells = part[line]
            if "".join(cells[width:]).strip():
                source.faults.append(BadRow(label, line, _STRAY))
                cells = []
            part[line] = cells[:width] + [""] * (width - len(cells))
        grid = pd.DataFrame(list(part.values()), list(part), dtype=object)
        parts.append(_tidy(grid.reindex(columns=places)))
    return pd.concat(parts) if parts else pd.DataFrame(columns=places, dtype="str")


def _records(source: Source, start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    taken: list[str] = []

    def noting(lines: Iterable[str]) -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text
        taken.append("")  # Seen only by a record that the end of the file cuts short.

    line, lines = start, noting(islice(source.lines(), start - 1, None))
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if len(taken) > 1:
            # A quote that opens by mistake swallows the rows after it.
            try:
                tight = (re.sub(f'" +(?={re.escape(separator)}|$)', '"', text) for text in taken)
                next(csv.reader(tight, delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                raise InputError(
                    f"{source.file.label}, line {line}: a quote is never closed. "
                    'Close it, and write a quote inside a quoted cell as "".'
                ) from None
        if cells:
            yield line, cells
        line += len(taken)
        taken.clear()


def _tidy(grid: pd.DataFrame) -> pd.DataFrame:
    """Trimmed text cells, without empty rows."""
    texts = grid.astype("str").fillna("")
    cells = pd.DataFrame(
        {place: texts[place].str.strip("\0").str.strip() for place in texts}, texts.index
    )
    return cells[cells.ne("").any(axis=1)]
