"""What shoppers are choosing now, counted again whenever that is cheap enough."""

import threading
import time
from collections.abc import Sequence

import numpy as np
import pandas as pd

from graphrec.recommend.shelf import Shelf
from graphrec.store.graph import Graph
from graphrec.store.waiting import about_to_wait

_REST = 100  # A count is kept for this many times as long as it took: 1% of one of Neo4j's cores.

_Count = tuple[Sequence[str], Sequence[float]]  # Item ids, and their weights.


class Trends:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._counting, self._due = graph, threading.Lock(), 0.0
        self._count: _Count = (), ()
        self._placed: tuple[_Count, pd.Index, np.ndarray] | None = None

    def refresh(self) -> None:
        """If it is due. While one thread counts, the others go on with the count before."""
        if not self._due:  # The first count is waited for, whichever thread makes it.
            about_to_wait()
        if time.monotonic() >= self._due and self._counting.acquire(blocking=not self._due):
            try:
                if (start := time.monotonic()) >= self._due:
                    [row] = self._graph.read("serve/trending")
                    self._count = row["items"], row["weights"]
                    self._due = start + _REST * (time.monotonic() - start)
            finally:
                self._counting.release()

    def scores(self, shelf: Shelf) -> np.ndarray:
        """[places], by the latest count."""
        count, placed = self._count, self._placed
        if not (placed and placed[0] is count and placed[1] is shelf.ids):
            placed = self._placed = count, shelf.ids, log_counts(shelf, *count)
        return placed[2]


def log_counts(shelf: Shelf, items: Sequence[str], counts: Sequence[float]) -> np.ndarray:
    """[places]: the log of each item's count, and −inf for the others."""
    scores = np.full(len(shelf.items) + 1, -np.inf)  # The last is for those that have gone.
    scores[[shelf.place_of.get(item, -1) for item in items]] = np.log(counts)
    return scores[:-1]
