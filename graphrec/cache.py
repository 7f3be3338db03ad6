"""A key-to-bytes cache in one SQLite file, shared safely between processes."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from graphrec.errors import InputError


class Cache:
    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The stored values of those keys that have one."""
        with self._transaction() as db:
            query = "SELECT key, value FROM entry WHERE key IN (SELECT value FROM json_each(?))"
            return dict(db.execute(query, [json.dumps(list(keys))]))

    def put(self, entries: Mapping[str, bytes]) -> None:
        """Store the entries; they are on disk when this returns."""
        with self._transaction() as db:
            db.executemany("INSERT OR REPLACE INTO entry VALUES (?, ?)", entries.items())

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS entry (key TEXT PRIMARY KEY, value BLOB)")
                yield db
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"The cache {self.path} cannot be used: {error}. Check the disk and its "
                "permissions. If the file is damaged, restore it, or delete it to start afresh."
            ) from error
