"""xlsx, Parquet and JSON as grids of text, indexed by line, with the header as a row."""

import io
import json
import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from graphrec.errors import InputError
from graphrec.loaders.limits import MAX_DEPTH, check_shape, check_size
from graphrec.loaders.sheet import BadRow


def worksheets(label: str, content: bytes) -> dict[str, pd.DataFrame]:
    import openpyxl

    grids = {}
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # The stated ones may be wrong in either direction.
            rows, width = {}, 0
            for line, cells in enumerate(sheet.iter_rows(), 1):
                texts = {n: _shown(cell) for n, cell in enumerate(cells) if cell.value is not None}
                if texts:
                    rows[line] = [texts.get(n, "") for n in range(max(texts) + 1)]
                    width = max(width, len(rows[line]))
                check_shape(label, line, width)
            padded = [cells + [""] * (width - len(cells)) for cells in rows.values()]
            grids[sheet.title] = pd.DataFrame(padded, list(rows), dtype="str")
    return grids


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float):
        value = int(value) if value.is_integer() else float(f"{value:.15g}")
    # An id such as 007 is often the number 7 in the format 000.
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return str(value)


def parquet(label: str, content: bytes) -> pd.DataFrame:
    import pyarrow.parquet

    facts = pyarrow.parquet.read_metadata(io.BytesIO(content))
    check_shape(label, facts.num_rows, facts.num_columns)
    check_size(label, sum(facts.row_group(n).total_byte_size for n in range(facts.num_row_groups)))
    # A long text that is stored once may stand in every row, so the size is counted as it grows.
    size = 0
    for batch in pyarrow.parquet.ParquetFile(io.BytesIO(content)).iter_batches(1_024):
        check_size(label, size := size + batch.nbytes)
    frame = pd.read_parquet(io.BytesIO(content), dtype_backend="pyarrow")
    frame = frame.reset_index() if any(frame.index.names) else frame
    return _with_header_row(frame.set_axis(range(1, len(frame) + 1)))


def parse_json(text: str) -> Any:
    """Numbers stay as written: 7.0 and 7 are two ids. Raises ValueError with the cause."""
    too_deep = ValueError(f"JSON is nested more than {MAX_DEPTH} deep")
    try:
        value = json.loads(text, parse_int=str, parse_float=str)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg})") from error
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        inner = (list(part.values()) if isinstance(part, dict) else part for part in level)
        level = [x for part in inner if isinstance(part, list) for x in part]
        if not level:
            break
    else:
        raise too_deep
    if "\\ud" in text.lower() and re.search(
        "[\ud800-\udfff]", json.dumps(value, ensure_ascii=False)
    ):
        raise ValueError("a text ends in half a character")
    return value


def json_lines(label: str, lines: Iterable[str], faults: list[BadRow]) -> pd.DataFrame:
    records = {}
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                records[number] = parse_json(line)
            except ValueError as error:
                faults.append(BadRow(label, number, str(error)))
    return _from_records(label, records, faults)


def json_array(label: str, lines: Iterable[str], faults: list[BadRow]) -> pd.DataFrame:
    """A record's place in the array stands for its line."""
    try:
        records = parse_json("".join(lines))
    except ValueError as error:
        raise InputError(f"{label}: {error}. Export it again.") from error
    return _from_records(
        label, dict(enumerate(records, 1)) if type(records) is list else {}, faults
    )


def _from_records(label: str, values: Mapping[int, Any], faults: list[BadRow]) -> pd.DataFrame:
    records = {line: value for line, value in values.items() if isinstance(value, dict)}
    faults += [BadRow(label, line, "not a JSON object") for line in values if line not in records]
    check_shape(label, len(records), len({key for record in records.values() for key in record}))
    return _with_header_row(pd.DataFrame(list(records.values()), list(records), dtype=object))


def _with_header_row(frame: pd.DataFrame) -> pd.DataFrame:
    header = pd.DataFrame([frame.columns], columns=frame.columns, index=[0])
    return pd.concat([header, frame.astype("str")]).set_axis(range(frame.shape[1]), axis=1)
