"""Mappings: short TOML files that say which columns of other files mean which of ours."""

import string
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import pandas as pd

from graphrec.errors import InputError
from graphrec.loaders import cells
from graphrec.loaders.sheet import COLUMNS, BadRow, Sheet, describe_required, has_required
from graphrec.loaders.source import Source, split_name
from graphrec.loaders.tables import column_key, likely_header, table_in
from graphrec.options import read_toml

_FOLDER = Path(__file__).with_name("mappings")
_TIME_COLUMN = {"outfits": "created_at", "interactions": "timestamp"}
_OPTIONS = {"file": str, "columns": dict, "values": dict, "valid_from": object, "test_from": object}

Section = Mapping[str, Any]


def known_mappings() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_mapping(name_or_file: str) -> dict[str, Section]:
    known = name_or_file in known_mappings()
    path = _FOLDER / f"{name_or_file}.toml" if known else Path(name_or_file)
    if not path.is_file():
        raise InputError(
            f"There is no mapping {name_or_file!r}. Give a TOML file, or one of "
            f"{', '.join(known_mappings())}."
        )
    mapping = read_toml(path)
    if not mapping:
        raise InputError(f"{path} is empty. Its sections are {', '.join(COLUMNS)}.")
    for table, section in mapping.items():
        if cause := _fault(table, section):
            raise InputError(f"{path}, [{table}]: {cause}.")
    return mapping


def files_for(section: Section, files: Sequence[Path]) -> list[Path]:
    """The files that a section names, in whichever format they were saved."""
    stem = split_name(Path(section["file"]))[0]
    stems = {path: split_name(path)[0] for path in files}
    return [path for path, own in stems.items() if own == stem or fnmatchcase(own, stem)]


def read_mapped(
    table: str, section: Section, sources: Sequence[Source], faults: list[BadRow]
) -> list[Sheet]:
    """A sheet for each of one file's sources that has the section's columns."""
    templates = {column: _pieces(text) for column, text in section["columns"].items()}
    needed = {field for pieces in templates.values() for _, field, _ in pieces if field}
    sheets = []
    for source in sources:
        rows = table_in(source, needed.issubset, wanted=needed.__contains__)
        if rows is not None:
            filled = pd.DataFrame({name: _fill(pieces, rows) for name, pieces in templates.items()})
            sheets.append(Sheet(table, source.file, _adjusted(table, section, filled), "mapping"))
            faults += source.faults
    if sources and not sheets:
        absent = sorted(needed - {column_key(name) for name in likely_header(sources[0])})
        raise InputError(
            f"{sources[0].file.label} lacks columns that the mapping names: {', '.join(absent)}."
        )
    return sheets


def _fault(table: str, section: object) -> str | None:
    if table not in COLUMNS or not isinstance(section, dict):
        return f"the sections are {', '.join(COLUMNS)}"
    for key, value in section.items():
        if not isinstance(value, _OPTIONS.get(key, ())):
            return f"{key} cannot be used; a section has {', '.join(_OPTIONS)}"
    columns = section.get("columns", {})
    if not section.get("file") or not has_required(table, columns):
        return f"it needs a file, and columns for {describe_required(table)}"
    for column in (*columns, *section.get("values", {})):
        if column not in COLUMNS[table]:
            return f"{column} is not one of {', '.join(COLUMNS[table])}"
        if not columns.get(column) or not isinstance(columns[column], str):
            return f"{column} must name a column of the file"
    if not all(isinstance(values, dict) for values in section.get("values", {}).values()):
        return "each entry of values must be a table of old = new"
    if {"valid_from", "test_from"} & {*section} and _TIME_COLUMN.get(table) not in columns:
        return "a split by date needs the column that holds the time"
    return None


def _adjusted(table: str, section: Section, rows: pd.DataFrame) -> pd.DataFrame:
    for column, replacements in section.get("values", {}).items():
        by_text = {old.casefold(): str(new) for old, new in replacements.items()}
        rows[column] = rows[column].str.casefold().map(by_text).fillna(rows[column]).astype("str")
    for split in ("valid", "test"):
        if first_day := section.get(f"{split}_from"):
            marks = rows.get("split", pd.Series("", rows.index))
            rows["split"] = marks.mask(_from_day(rows[_TIME_COLUMN[table]], first_day), split)
    return rows


def _pieces(source: str) -> list[tuple[str, str, int | None]]:
    """`name` is a column, `=text` a constant, and `a/{name:.3}` a template with a cut column."""
    if source.startswith("="):
        return [(source[1:], "", None)]
    try:
        parts = string.Formatter().parse(source if "{" in source else f"{{{source}}}")
        return [
            (text, column_key(field or ""), int(cut.removeprefix(".")) if cut else None)
            for text, field, cut, _ in parts
        ]
    except ValueError as error:
        raise InputError(f"The mapping's template {source!r} is not like a/{{name:.3}}.") from error


def _fill(pieces: Sequence[tuple[str, str, int | None]], source: pd.DataFrame) -> pd.Series:
    filled = pd.Series("", source.index, dtype="str")
    for text, field, cut in pieces:
        filled = filled + text + (source[field].str[:cut] if field else "")
    fields = [field for _, field, _ in pieces if field]
    return filled.mask(source[fields].eq("").all(axis=1), "") if fields else filled


def _from_day(times: pd.Series, first_day: object) -> pd.Series:
    [start] = cells.times([str(first_day)])
    if isinstance(start, cells.Bad):
        raise InputError(f"The mapping's date {first_day!r} {start.cause}.")
    distinct = list(times.unique())
    parsed = zip(distinct, cells.times(distinct), strict=True)
    return times.isin([text for text, time in parsed if isinstance(time, int) and time >= start])
