"""One model version over a catalogue that is kept up to date."""

import threading
import time
from contextlib import suppress

from graphrec.errors import UnreachableError
from graphrec.model.model import Model
from graphrec.recommend.activities import Activities
from graphrec.recommend.recommender import Recommender
from graphrec.store.changes import Feed
from graphrec.store.graph import Graph
from graphrec.store.signals import CATALOG, Signals
from graphrec.store.waiting import about_to_wait

_MOST_CHANGED = 5_000  # Beyond this many items, it is as quick to read them all.


class Current:
    """With `signals`, it asks Neo4j only after a signal; without, at every call."""

    def __init__(
        self,
        graph: Graph,
        model: Model,
        version: int,
        activities: Activities,
        signals: Signals | None,
    ) -> None:
        self.version, self.feed = version, Feed(graph, "revision")
        self._graph, self._signals = graph, signals
        self._read_all = lambda: Recommender(graph, model, version, activities)
        self._lock = threading.Lock()
        self._seen: int | None = None
        self.catch_up()

    def recommender(self, max_age: float | None = None) -> Recommender:
        """`max_age` is in seconds, for a version that no thread keeps up to date."""
        if self._signals is None:
            self.catch_up()
        elif self._is_behind(max_age) and not self._graph.down:
            about_to_wait()
            with suppress(UnreachableError):  # Then memory is the best that there is.
                self._wait_until_current(max_age)
        return self._recommender

    def catch_up(self) -> None:
        with self._lock:
            self._catch_up()

    def _wait_until_current(self, max_age: float | None) -> None:
        while not self._lock.acquire(timeout=0.25):
            if self._graph.down:  # The thread that has the lock may wait for minutes.
                return
        try:
            if self._is_behind(max_age):
                self._catch_up()
        finally:
            self._lock.release()

    def _is_behind(self, max_age: float | None) -> bool:
        too_old = max_age is not None and time.monotonic() - self._read_at > max_age
        return too_old or self._stamp() != self._seen

    def _stamp(self) -> int | None:
        return self._signals.stamps[CATALOG] if self._signals else None

    def _catch_up(self) -> None:
        stamp, now = self._stamp(), time.monotonic()  # First: what it announces is in the feed.
        with self.feed.news(expected=stamp != self._seen) as changes:
            if changes is None or len(changes.items) > _MOST_CHANGED:
                self._recommender = self._read_all()
            elif changes.in_catalog:
                ids = sorted(changes.items)
                self._recommender = self._recommender.with_changed(ids, changes.outfits)
        self._seen, self._read_at = stamp, now
