"""A worker's copy of the keys, so that checking one needs no query, and no running Neo4j."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from graphrec.access.keys import Key, Keys, secret_hash
from graphrec.errors import DatabaseError
from graphrec.recommend.upkeep import Upkeep

_POLL_SECONDS = 0.5  # For changes that were made from another workspace, or in Cypher.


class KeyRing:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._in_force: dict[str, Key] = {}
        self._stamp: object = None
        self._reading = threading.Lock()
        self.loaded = False

    def find(self, secret: str) -> Key | None:
        return self._in_force.get(secret_hash(secret))

    def opens(self, origin: str) -> bool:
        return any(key.opens(origin) for key in self._in_force.values())

    @property
    def stale(self) -> bool:
        return self._keys.stamp() != self._stamp

    def catch_up(self) -> None:
        if self.stale:
            with suppress(DatabaseError):  # The last keys hold until Neo4j is back.
                self._read()

    @contextmanager
    def follow(self) -> Iterator[None]:
        upkeep = Upkeep()
        upkeep.repeat("read the keys", self._read, _POLL_SECONDS)
        try:
            yield
        finally:
            upkeep.stop()

    def _read(self) -> None:
        with self._reading:
            stamp = self._keys.stamp()
            try:
                self._in_force, self.loaded = self._keys.in_force(), True
            finally:
                self._stamp = stamp
