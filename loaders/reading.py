"""Files and folders to sheets, by a mapping or by recognising each file's format."""

import importlib
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders import formats
from graphrec.loaders.mapping import files_for, known_mappings, load_mapping, read_mapped
from graphrec.loaders.sheet import Sheet
from graphrec.loaders.tables import SUFFIXES, split_name
from graphrec.progress import examples


def read_sheets(paths: Sequence[Path], mapping: str | None) -> tuple[list[Sheet], list[Path]]:
    """The sheets found, and the table files in the given folders that were passed over."""
    files = list(dict.fromkeys(file for path in paths for file in _table_files(path)))
    if mapping:
        sheets = _by_mapping(mapping, files, whole=any(path.is_dir() for path in paths))
    else:
        sheets = [sheet for file in files for sheet in _by_format(file, named=file in paths)]
        sheets = sheets or _by_known_mapping(files)
    unread = [file for file in files if all(sheet.path != file for sheet in sheets)]
    refused = [file for file in unread if file in paths] if sheets else paths
    if refused:
        remedy = (
            f"The mapping {mapping} names other files."
            if mapping
            else "graphrec reads files named items, variants, outfits and interactions, with "
            "columns such as item_id; describe any other layout with --mapping FILE.toml."
        )
        raise InputError(f"Nothing to import was recognised in {examples(refused)}. {remedy}")
    return sheets, unread


def _table_files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_dir():
        return [path]
    visible = (file for file in path.iterdir() if not file.name.startswith((".", "~$")))
    return sorted(file for file in visible if file.is_file() and split_name(file)[1] in SUFFIXES)


def _by_format(file: Path, named: bool) -> list[Sheet]:
    for module in pkgutil.iter_modules(formats.__path__, f"{formats.__name__}."):
        if sheets := importlib.import_module(module.name).read(file, named):
            return sheets
    return []


def _by_mapping(name: str, files: Sequence[Path], whole: bool) -> list[Sheet]:
    mapping = load_mapping(name)
    absent = [section["file"] for section in mapping.values() if not files_for(section, files)]
    if whole and absent:
        raise InputError(f"The mapping {name} needs {', '.join(absent)}, which the folder lacks.")
    return read_mapped(mapping, files)


def _by_known_mapping(files: Sequence[Path]) -> list[Sheet]:
    fitting = [
        name
        for name in known_mappings()
        if all(files_for(section, files) for section in load_mapping(name).values())
    ]
    if len(fitting) > 1:
        raise InputError(f"These files fit several mappings. Add --mapping {' or '.join(fitting)}.")
    return read_mapped(load_mapping(fitting[0]), files) if fitting else []
