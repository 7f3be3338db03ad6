"""How the processes of one workspace learn at once that the graph has changed.

A small file holds a stamp for the catalogue, one for all users, and one for each bucket of users.
A writer renews stamps after its commit. A server maps the file, and until the change feed has
caught up with a stamp, it does not trust its memory of what that stamp stands for.
"""

import mmap
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

CATALOG, EVERYONE = 0, 1
_FILE_NAME = "changes.signal"
_BUCKETS = 16_384
_STAMP_BYTES = 8


def slot_of(user: str) -> int:
    return 2 + crc32(user.encode(errors="replace")) % _BUCKETS


class Signals:
    def __init__(self, folder: Path) -> None:
        size = (2 + _BUCKETS) * _STAMP_BYTES
        with (folder / _FILE_NAME).open("a+b") as file:
            file.truncate(size)
            self.stamps = memoryview(mmap.mmap(file.fileno(), size)).cast("Q")

    def snapshot(self) -> memoryview:
        return memoryview(self.stamps.tobytes()).cast("Q")

    @staticmethod
    def send(folder: Path, slots: Iterable[int] = (CATALOG, EVERYONE)) -> None:
        # With no file, no server has run here. And any server polls, if this should fail.
        with suppress(OSError), (folder / _FILE_NAME).open("r+b", buffering=0) as file:
            for slot in slots:
                file.seek(slot * _STAMP_BYTES)
                file.write(os.urandom(_STAMP_BYTES))  # A counter would need a lock.
