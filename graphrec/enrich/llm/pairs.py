"""Which pairs of attribute values are worth a rating."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd
import xxhash

Likeness = Callable[[str, list[str]], npt.ArrayLike]

# A value nominates at most NEAREST others, so the cost grows with the values, not their square.
NEAREST = 32
ALWAYS = 4  # This many are rated however unlike they seem: offline likeness can be wrong.
UNRELATED = 0.1
SMALL_KIND = 16  # Up to this many values, all pairs take three calls: nothing is worth skipping.


class Pair(NamedTuple):
    kind: str
    a: str  # a < b
    b: str


def every_pair(values: pd.DataFrame) -> Iterator[Pair]:
    for kind, names in _names_by_kind(values):
        yield from (Pair(kind, a, b) for a, b in combinations(names, 2))


def promising_pairs(values: pd.DataFrame, likeness: Likeness) -> list[Pair]:
    """Each value with its nearest. Ties go by name, so a new value adds no pair but its own."""
    pairs = set()
    for kind, names in _names_by_kind(values):
        # Rounded, because an encoder's last digits depend on what else is in its batch.
        matrix = np.nan_to_num(np.asarray(likeness(kind, names), dtype=float)).round(4)
        always = ALWAYS if len(names) > SMALL_KIND else SMALL_KIND
        for i, row in enumerate(matrix):
            order = np.argsort(-row, kind="stable")
            for rank, j in enumerate(order[order != i][:NEAREST]):
                if rank < always or row[j] >= UNRELATED:
                    pairs.add(Pair(kind, names[min(i, j)], names[max(i, j)]))
    return sorted(pairs)


def draw(pairs: Iterable[Pair], count: int, seed: int) -> list[Pair]:
    """A sample by hash: it stays mostly the same, and so paid for, as the vocabulary grows."""
    return heapq.nsmallest(
        count, pairs, key=lambda pair: xxhash.xxh64_intdigest("\0".join(pair).encode(), seed)
    )


def _names_by_kind(values: pd.DataFrame) -> Iterator[tuple[str, list[str]]]:
    for kind, group in values.groupby("kind"):
        if len(names := sorted(set(group["name"]))) > 1:
            yield kind, names
