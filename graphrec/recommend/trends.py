"""What shoppers are choosing now, counted again whenever that is cheap enough."""

import threading
import time

from graphrec.store.graph import Graph

_REST = 100  # A count is kept for this many times as long as it took: 1% of one of Neo4j's cores.


class Trends:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._counting = graph, threading.Lock()
        self.latest: dict[str, float] = {}
        self._due = 0.0

    def weights(self) -> dict[str, float]:
        """By item id. While one thread counts, the others get the count before."""
        if time.monotonic() >= self._due and self._counting.acquire(blocking=not self._due):
            try:
                if (start := time.monotonic()) >= self._due:
                    [row] = self._graph.read("serve/trending")
                    self.latest = dict(zip(row["items"], row["weights"], strict=True))
                    self._due = start + _REST * (time.monotonic() - start)
            finally:
                self._counting.release()
        return self.latest
