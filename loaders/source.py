"""A file to import, unpacked within the limits. A workbook or an archive holds several."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import charset_normalizer
import pandas as pd

from graphrec.errors import InputError
from graphrec.loaders import typed_tables
from graphrec.loaders.limits import check_size
from graphrec.loaders.sheet import BadRow, File

_JSON = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".jsonl", ".ndjson", ".xml", ".rss")
# What spreadsheets save. Among all that exist, a few accented letters would suggest a wrong one.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932"]


def split_name(path: Path) -> tuple[str, str]:
    """`Items.CSV.gz` is ("items", ".csv")."""
    name = Path(path.name.lower().removesuffix(".gz"))
    return name.stem, name.suffix


@dataclass
class Source:
    file: File
    stem: str
    suffix: str
    content: bytes = b""
    grid: pd.DataFrame | None = None  # The cells, of a file that is not text.
    worksheet: str = ""
    faults: list[BadRow] = field(default_factory=list)  # Rows that readers could not hand over.

    def lines(self) -> Iterator[str]:
        lines = io.TextIOWrapper(io.BytesIO(self.content), self._encoding)
        yield lines.readline().lstrip("\ufeff")
        yield from lines

    @cached_property
    def cells(self) -> pd.DataFrame | None:
        """The grid, unless the file is delimited text."""
        if self.suffix in _JSON:
            read = typed_tables.json_array if self.suffix == ".json" else typed_tables.json_lines
            return read(self.file.label, self.lines(), self.faults)
        return self.grid

    @cached_property
    def _encoding(self) -> str:
        fitting = charset_normalizer.from_bytes(
            self.content, threshold=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        )
        # The library ranks by how natural the text looks, and brand names seldom do.
        best = min(fitting, key=lambda fit: "utf_8" not in fit.could_be_from_charset, default=None)
        if best is None:
            raise InputError(f"{self.file.label} is not text. Save it as CSV in UTF-8.")
        return best.encoding


def open_sources(path: Path, url: str = "") -> list[Source]:
    """`url` names a file that was downloaded."""
    label, folder = url or str(path), None if url else path.parent
    with _readable(label):
        check_size(label, path.stat().st_size)
        if path.suffix.lower() == ".gz":
            with gzip.open(path) as packed:
                while packed.read(2**20):
                    check_size(label, packed.tell())
                packed.seek(0)
                content = packed.read()
        else:
            content = path.read_bytes()
        if path.suffix.lower() != ".zip":
            return _sources(label, folder, path, content)
        archive = _archive(label, content)
        return [
            source
            for name in sorted(archive.namelist())
            if Path(name).suffix.lower() in SUFFIXES and not Path(name).name.startswith(".")
            for source in _sources(f"{label}/{name}", folder, Path(name), archive.read(name))
        ]


def _sources(label: str, folder: Path | None, name: Path, content: bytes) -> list[Source]:
    stem, suffix = split_name(name)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{label}: {suffix} is not read. Save it as xlsx or CSV.")
    if suffix == ".parquet":
        grid = typed_tables.parquet(label, content)
        return [Source(File(label, folder, True), stem, suffix, grid=grid)]
    if suffix != ".xlsx":
        return [Source(File(label, folder, suffix in _JSON), stem, suffix, content)]
    _archive(label, content)
    grids = typed_tables.worksheets(label, content)
    labels = {title: f"{label} [{title}]" if len(grids) > 1 else label for title in grids}
    return [
        Source(File(labels[title], folder, True), stem, suffix, grid=grid, worksheet=title)
        for title, grid in grids.items()
    ]


def _archive(label: str, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(label, sum(member.file_size for member in archive.infolist()))
    return archive


@contextmanager
def _readable(label: str) -> Iterator[None]:
    damage = (EOFError, SyntaxError, RuntimeError, zlib.error, zipfile.BadZipFile)
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, *damage) as error:
        raise InputError(f"{label} cannot be read: {error}. Export it again.") from error
