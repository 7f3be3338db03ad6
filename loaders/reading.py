"""Files, folders and URLs to sheets, by a mapping or by recognising each file's format."""

import importlib
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders import formats
from graphrec.loaders.formats import iqon, own
from graphrec.loaders.mapping import files_for, known_mappings, load_mapping, read_mapped
from graphrec.loaders.names import table_named
from graphrec.loaders.sheet import BadRow, BadRowsError, Sheet
from graphrec.loaders.source import SUFFIXES, Source, open_sources, split_name
from graphrec.loaders.suggestion import unrecognised
from graphrec.loaders.vectors import Vectors, read_vectors
from graphrec.progress import examples


@dataclass
class Reading:
    sheets: list[Sheet] = field(default_factory=list)
    vectors: list[Vectors] = field(default_factory=list)
    faults: list[BadRow] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)


def read_all(paths: Sequence[Path], mapping: str | None, urls: dict[Path, str]) -> Reading:
    """`urls` tells where those of the paths came from that are downloads."""
    reading = Reading()
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    reading.vectors = [read_vectors(file) for file in files if file.suffix == ".npz"]
    tables = [file for file in files if file.suffix != ".npz"]
    if mapping:
        _by_mapping(reading, mapping, tables, paths, urls)
        return reading
    for path in dict.fromkeys(paths):
        if path.is_dir():
            _folder(reading, path, [f for f in tables if f.parent == path and f not in paths])
        elif path in tables:
            _file(reading, open_sources(path, urls.get(path, "")), urls.get(path, path), named=True)
    return reading


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.iterdir()
        if file.is_file()
        and not file.name.startswith((".", "~$"))
        and (split_name(file)[1] in SUFFIXES or file.name.endswith("_vectors.npz"))
    )


def _folder(reading: Reading, folder: Path, files: Sequence[Path]) -> None:
    found = Reading()
    for file in files:
        _file(found, open_sources(file), file, named=False)
    if not found.sheets and (name := _known_mapping(files)):
        _by_mapping(reading, name, files, [folder], {})
        return
    found.sheets = found.sheets or iqon.read_folder(folder, found.faults)
    if not found.sheets and len(files) == len(_files(folder)):
        if not files:
            raise InputError(f"{folder} holds no file to import: {', '.join(SUFFIXES)}.")
        found = Reading()
        for file in files:  # Nothing has a telling name, so each is taken as if it were named.
            _file(found, open_sources(file), file, named=True)
    reading.sheets += found.sheets
    reading.faults += found.faults
    reading.passed_over += found.passed_over


def _file(reading: Reading, sources: Sequence[Source], label: object, named: bool) -> None:
    found = [_recognise(source, named) for source in sources]
    expected = named or any(table_named(s.stem) and s.suffix != ".txt" for s in sources)
    if expected and not any(found):
        if sources and sources[0].faults:
            raise BadRowsError(sources[0].faults)
        raise unrecognised(label, sources)
    for source, sheets in zip(sources, found, strict=True):
        reading.sheets += sheets
        reading.faults += source.faults if sheets else []
        reading.passed_over += [] if sheets else [source.file.name]


def _recognise(source: Source, named: bool) -> list[Sheet]:
    for entry in pkgutil.iter_modules(formats.__path__, f"{formats.__name__}."):
        module = importlib.import_module(entry.name)
        if module is not own and (sheets := module.read(source)):
            return sheets
    return own.read(source) if named or own.is_meant(source) else []


def _by_mapping(
    reading: Reading, name: str, files: Sequence[Path], paths: Sequence[Path], urls: dict[Path, str]
) -> None:
    mapping = load_mapping(name)
    absent = [section["file"] for section in mapping.values() if not files_for(section, files)]
    if absent and any(path.is_dir() for path in paths):
        raise InputError(f"The mapping {name} needs {', '.join(absent)}, which the folder lacks.")
    used = {file for section in mapping.values() for file in files_for(section, files)}
    if refused := [urls.get(file, file) for file in files if file in paths and file not in used]:
        wanted = ", ".join(section["file"] for section in mapping.values())
        raise InputError(f"The mapping {name} is for {wanted}, not for {examples(refused)}.")
    for table, section in mapping.items():
        for file in files_for(section, files):
            sources = open_sources(file, urls.get(file, ""))
            reading.sheets += read_mapped(table, section, sources, reading.faults)
    reading.passed_over += [file.name for file in files if file not in used]


def _known_mapping(files: Sequence[Path]) -> str | None:
    fitting = [
        name
        for name in known_mappings()
        if all(files_for(section, files) for section in load_mapping(name).values())
    ]
    if len(fitting) > 1:
        raise InputError(f"These files fit several mappings. Add --mapping {' or '.join(fitting)}.")
    return next(iter(fitting), None)
