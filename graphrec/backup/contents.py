"""The workspace's files in a backup, each under its own name."""

import io
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from graphrec.backup.archive import Reader, Writer
from graphrec.customers import KEY_FILE
from graphrec.errors import InputError
from graphrec.files import PRIVATE, replacing, scratch_folder
from graphrec.progress import bar, log
from graphrec.workspace import Workspace

# A backup holds these, and a restore writes nothing else. Caches and logs can be made again.
_SHOPS_OWN = r"categories\.toml|\w+_vectors\.npz|models/\d+(\.\w+)+|models/live\.json"
_KEYS = r"(customer|token)\.key"
_ONLY_ADDED_TO = r"llm\.sqlite|photos/origins\.sqlite|photos/[0-9a-f]{2}/[0-9a-f]+"
_KEPT = re.compile(f"{_SHOPS_OWN}|{_KEYS}|{_ONLY_ADDED_TO}")


def is_kept(name: str) -> bool:
    return bool(_KEPT.fullmatch(name))


def files_at_stake(workspace: Workspace) -> list[str]:
    """Those that a restore would replace or remove."""
    return _files(workspace, f"{_SHOPS_OWN}|{_KEYS}")


def save_files(workspace: Workspace, writer: Writer, model: int | None) -> None:
    names = [
        name
        for name in _files(workspace, _KEPT.pattern)
        if not name.startswith("models/") or name.startswith(f"models/{model}.")
    ]
    if key := workspace.settings.customer_key:  # It may come from the environment.
        writer.add(KEY_FILE, io.BytesIO(key.encode()))
        names = [name for name in names if name != KEY_FILE]
    for name in bar("Saving files", len(names), "files", names):
        path = workspace.folder / name
        if path.suffix == ".sqlite":
            _save_database(writer, name, path)
        else:
            with path.open("rb") as file:
                writer.add(name, file, compress=not name.startswith("photos/"))


def load_files(workspace: Workspace, reader: Reader) -> None:
    """Photos and paid answers are added to those that are there."""
    for name in _files(workspace, _SHOPS_OWN):
        (workspace.folder / name).unlink()
    names = list(filter(is_kept, reader.sizes))
    for name in bar("Restoring files", len(names), "files", names):
        path = workspace.folder / name
        with replacing(path, PRIVATE if re.fullmatch(_KEYS, name) else 0o666) as scratch:
            with reader.open(name) as member, scratch.open("wb") as file:
                shutil.copyfileobj(member, file)
            if path.suffix == ".sqlite" and path.exists():
                _add_entries(path, scratch)


def _files(workspace: Workspace, pattern: str) -> list[str]:
    folder = workspace.folder
    paths = (
        path for glob in ("*", "models/*", "photos/*", "photos/*/*") for path in folder.glob(glob)
    )
    names = (path.relative_to(folder).as_posix() for path in paths)
    return sorted(name for name in names if re.fullmatch(pattern, name))


def _save_database(writer: Writer, name: str, path: Path) -> None:
    """SQLite's own copy is whole even while another process writes."""
    with scratch_folder(path.parent) as scratch:
        try:
            with closing(sqlite3.connect(path, timeout=60)) as db:
                db.execute("VACUUM INTO ?", [str(scratch / path.name)])
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{path} cannot be copied: {error}. Check the disk; if the file is damaged, move "
                "it aside and back up again."
            ) from error
        with (scratch / path.name).open("rb") as file:
            writer.add(name, file)


def _add_entries(present: Path, restored: Path) -> None:
    with closing(sqlite3.connect(restored)) as db:
        try:
            with db:
                db.execute("ATTACH ? AS present", [str(present)])
                db.execute("INSERT OR REPLACE INTO entry SELECT * FROM present.entry")
        except sqlite3.DatabaseError as error:
            # The present one may be damaged, which is a reason to restore. It stays, renamed.
            with suppress(OSError):
                present.replace(present.with_name(f"{present.name}.unread"))
            log.warning(f"{present} cannot be read ({error}), and was set aside.")
