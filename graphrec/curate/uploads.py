"""Uploaded files. They lie in a folder of their own, outside which an import reads nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from graphrec.errors import InputError
from graphrec.loaders.limits import MAX_BYTES
from graphrec.loaders.mapping import known_mappings
from graphrec.loaders.source import SUFFIXES, split_name

MAX_UPLOAD_BYTES = MAX_BYTES  # Of all files together.
MAX_FILES = 1_000
_LONGEST_NAME = 200  # In bytes.
_READ_IF_NAMED = (".zip", ".json")
_PHOTOS = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff")
ACCEPTED = (*SUFFIXES, *_READ_IF_NAMED, ".npz", ".toml", *_PHOTOS)

Upload = tuple[str, BinaryIO]  # A name as the browser sent it, and the content.


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise InputError(
            f"An upload may hold {MAX_UPLOAD_BYTES >> 20} MiB. Send the files in parts, "
            "or run `graphrec import` on the server."
        )


def safe_name(sent: str) -> str:
    """The name without its folders. Nothing else is changed, since rows name photos by it."""
    name = sent.replace("\\", "/").rpartition("/")[2].strip()
    if not name.isprintable() or name.startswith(".") or ":" in name:
        raise InputError(f"{name[:80]!r} cannot be a file's name. Rename the file.")
    if len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"The name {name[:40]}… is too long. Rename the file.")
    if split_name(Path(name))[1] not in ACCEPTED:
        raise InputError(
            f"{name} cannot be imported. Send tables (CSV, xlsx, Parquet, JSON Lines, XML), "
            "photos, images.zip or a TOML mapping."
        )
    return name


def save_uploads(files: Sequence[Upload], folder: Path) -> list[str]:
    """Returns the names under which they were saved."""
    if not 0 < len(files) <= MAX_FILES:
        raise InputError(f"Choose from 1 to {MAX_FILES:,} files. Many photos go in images.zip.")
    names, size = [safe_name(name) for name, _ in files], 0
    folder.mkdir()
    for name, (_, content) in zip(names, files, strict=True):
        if (folder / name).exists():
            raise InputError(f"Two files are named {name}. Rename one.")
        with (folder / name).open("wb") as saved:
            while chunk := content.read(2**20):
                check_upload_size(size := size + len(chunk))
                saved.write(chunk)
    return names


def mapping_in(folder: Path, chosen: str | None) -> str | Path | None:
    """A built-in mapping or the uploaded one. A path is never taken from the caller."""
    uploaded = [file for file in folder.iterdir() if file.suffix.lower() == ".toml"]
    if len(uploaded) + bool(chosen) > 1:
        raise InputError("An import takes one mapping. Choose one, or send one TOML file.")
    if chosen and chosen not in known_mappings():
        raise InputError(f"There is no mapping {chosen!r}. Choose one, or send a TOML file.")
    return chosen or next(iter(uploaded), None)


def paths_in(folder: Path) -> list[Path]:
    """What to import: the folder, and those files that a folder's import passes over."""
    suffixes = {file: split_name(file)[1] for file in sorted(folder.iterdir())}
    named = [f for f, s in suffixes.items() if s in _READ_IF_NAMED and f.name != "images.zip"]
    has_tables = any(suffix in (*SUFFIXES, ".npz") for suffix in suffixes.values())
    if not (named or has_tables):
        raise InputError("There is no table among these files. Add one, such as items.csv.")
    return [folder, *named] if has_tables else named
