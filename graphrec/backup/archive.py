"""The backup file: a ZIP archive whose manifest holds the SHA-256 of every other member."""

import hashlib
import json
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from graphrec.errors import InputError
from graphrec.progress import bar

FORMAT = 1
MANIFEST = "graphrec-backup.json"
_TIME = "$time"  # Some of the graph's marks are times.
_CHUNK = 1 << 20
# Whatever the standard library makes of a changed byte, which depends on where it lies.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError)
_DAMAGE_TO_MANIFEST = (ValueError, LookupError, TypeError)


@dataclass(frozen=True)
class Manifest:
    created_at: str
    graphrec: str  # The version that wrote it.
    state: dict[str, Any]  # The graph's marks, with its schema version.
    last_erasure: int  # Epoch ms.
    model: int | None
    nodes: int
    relationships: int


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._digests: dict[str, str] = {}

    @contextmanager
    def member(self, name: str, compress: bool = True) -> Iterator[Callable[[bytes], None]]:
        """Yield a function that appends to a new member."""
        digest, info = hashlib.sha256(), zipfile.ZipInfo(name)
        info.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with self._archive.open(info, "w", force_zip64=True) as stream:

            def write(content: bytes) -> None:
                digest.update(content)
                stream.write(content)

            yield write
        self._digests[name] = digest.hexdigest()

    def add(self, name: str, source: IO[bytes], compress: bool = True) -> None:
        with self.member(name, compress) as write:
            while chunk := source.read(_CHUNK):
                write(chunk)

    def finish(self, manifest: Manifest) -> None:
        content = {"format": FORMAT, **vars(manifest), "sha256": self._digests}
        text = json.dumps(content, indent=1, default=lambda time: {_TIME: time.isoformat()})
        self._archive.writestr(MANIFEST, text, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class Reader:
    """A backup whose every member has been checked."""

    manifest: Manifest
    sizes: dict[str, int]  # By member.
    open: Callable[[str], IO[bytes]]


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    with zipfile.ZipFile(path, "w") as archive:
        yield Writer(archive)


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name one that `graphrec db backup` wrote.")
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            reader = _checked(archive, path)
        except _DAMAGE + _DAMAGE_TO_MANIFEST as error:
            raise InputError(
                f"{path} is damaged, or is not a graphrec backup. Nothing was changed. "
                "Copy it again, or use another."
            ) from error
        yield reader


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except _DAMAGE:
        return False


def _checked(archive: zipfile.ZipFile, path: Path) -> Reader:
    content = dict(json.loads(archive.read(MANIFEST), object_hook=_with_times))
    if content.pop("format") > FORMAT:
        raise InputError(f"{path} was written by a newer graphrec. Upgrade to restore it.")
    digests = dict(content.pop("sha256"))
    for name in bar("Checking the backup", len(digests), "files", digests):
        with archive.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != digests[name]:  # type: ignore[call-overload]
                raise ValueError(name)
    sizes = {name: archive.getinfo(name).file_size for name in digests}
    return Reader(Manifest(**content), sizes, archive.open)


def _with_times(entry: dict[str, Any]) -> object:
    return datetime.fromisoformat(entry[_TIME]) if _TIME in entry else entry
