"""Files that are either whole or absent, whenever the process stops."""

import errno
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from graphrec.errors import InputError

PRIVATE = 0o600
_SCRATCH = ".graphrec-scratch-"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: Path, mode: int = 0o666, durable: bool = False) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` once the block succeeds.

    A `durable` one outlasts a power cut, and so does a private one: a key or a backup.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Name a file.")
    with needing_room(path), ExitStack() as stack:
        try:
            scratch = stack.enter_context(scratch_folder(path.parent)) / path.name
            scratch.touch(mode)
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise
            raise InputError(
                f"{path} cannot be written ({error.strerror}). Check its folder, or name another."
            ) from error
        yield scratch
        if durable or mode == PRIVATE:
            with scratch.open("rb") as file:
                os.fsync(file)
        scratch.replace(path)


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    with replacing(path, mode) as scratch:
        scratch.write_bytes(content)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder that goes with the block, or after a kill, when the next one is made.

    Its owner locks it, and the system takes the lock from a process that dies.
    """
    parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(parent)
    while True:
        folder = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=parent))
        with ExitStack() as stack:
            with suppress(OSError):  # Where folders cannot be locked, none is cleared either.
                stack.enter_context(_locked(folder, fcntl.LOCK_EX))
            if folder.exists():  # Another writer may have cleared it before it was locked.
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
                yield folder
                return


@contextmanager
def needing_room(path: Path) -> Iterator[None]:
    """Turn a full disk into a message."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(
            f"There is no room to write {path} ({error.strerror}). "
            "Free some disk space, and run the command again."
        ) from error


def is_private(path: Path) -> bool:
    return not path.stat().st_mode & 0o077


def make_private(path: Path) -> None:
    """Take away others' access, where the path exists and is ours. `doctor` reports the rest."""
    with suppress(OSError):
        if not is_private(path):
            path.chmod(path.stat().st_mode & 0o700)


def _clear_abandoned(parent: Path) -> None:
    for name in os.listdir(parent):  # noqa: PTH208 (a Path for each of many photos is slow)
        if name.startswith(_SCRATCH):
            with suppress(OSError), _locked(parent / name, fcntl.LOCK_EX | fcntl.LOCK_NB):
                shutil.rmtree(parent / name)


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, how)
        yield
    finally:
        os.close(handle)
