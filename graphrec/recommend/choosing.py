"""From a ranking to a list: pins, boosts, buried items and the cap on colors, before the cut."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from graphrec.errors import InputError
from graphrec.model.ranking import Ranked, best_of, marks, without
from graphrec.recommend.answers import MAX_K

_SPARE = 20  # Ranked beyond k, so that the cap and the rules seldom need a second go.

Chosen = list[tuple[int, float]]  # Places with their scores, in order.


class Pool(NamedTuple):
    """What a list chooses from."""

    places: np.ndarray  # Ascending.
    numbers: np.ndarray  # The model's row for each.

    def positions(self, places: Sequence[int] | np.ndarray) -> np.ndarray:
        """Where those of the places are that are in the pool."""
        found = np.minimum(self.places.searchsorted(places), len(self.places) - 1)
        return found[self.places[found] == places]


# Ranks a pool for some of a batch's queries: (rows, pool, barred [rows, pool], how many).
Order = Callable[[np.ndarray, Pool, sparse.csr_array, int], Ranked]


class Cap(NamedTuple):
    groups: np.ndarray  # [places]: equal numbers for one product; −1 for none.
    most: int
    strict: bool  # Otherwise it gives way to pins, and when nothing else is left.


@dataclass(frozen=True)
class Steering:
    adjustments: np.ndarray  # [places]: added to the scores.
    pins: Mapping[int, int] = field(default_factory=dict)  # Each pinned place's turn.

    @cached_property
    def promoted(self) -> np.ndarray:
        return np.union1d(np.flatnonzero(self.adjustments > 0), np.array(list(self.pins), int))


def by_scores(scores: np.ndarray) -> Order:
    """Orders one query by scores [places]. What has −inf is not in the list."""
    return lambda _, pool, barred, k: best_of(without(barred, scores[None, pool.places]), k)


def choose(
    order: Order,
    pool: Pool,
    barred: Sequence[Sequence[int]],
    steering: Steering,
    cap: Cap | None,
    k: int,
) -> list[Chosen]:
    """The best k of the pool for each query, less the places that it bars."""
    if not 1 <= k <= MAX_K:
        raise InputError(f"k must be from 1 to {MAX_K:,}.")

    def ranked(rows: list[int], among: Pool, depth: int) -> list[Chosen]:
        closed = marks([among.positions(barred[row]) for row in rows], len(among.places))
        found = order(np.array(rows), among, closed, depth)
        return [
            list(zip(among.places[at[at >= 0]].tolist(), scores.tolist(), strict=False))
            for at, scores in zip(*found, strict=True)
        ]

    lists: list[Chosen] = [[] for _ in barred]
    waiting = list(range(len(barred))) if len(pool.places) else []
    promoted = lists.copy()
    if waiting and len(steering.promoted) and len(at := pool.positions(steering.promoted)):
        promoted = ranked(waiting, Pool(pool.places[at], pool.numbers[at]), len(at))
    depth = k + _SPARE
    while waiting:
        rows, waiting = waiting, []
        for row, best in zip(rows, ranked(rows, pool, depth), strict=True):
            # Whatever was not ranked scores no more than the last that was.
            floor = best[-1][1] if len(best) == depth < len(pool.places) else -math.inf
            ceiling = floor if floor > -math.inf else math.inf
            scores = {place: min(score, ceiling) for place, score in promoted[row]} | dict(best)
            lists[row] = _arranged(scores, floor, steering, cap, k)
            if len(lists[row]) < k and floor > -math.inf:
                waiting.append(row)
        depth *= 4
    return lists


def _arranged(
    scores: dict[int, float], floor: float, steering: Steering, cap: Cap | None, k: int
) -> Chosen:
    """Fewer than k if something from below the floor might belong in the list."""
    places, pins = list(scores), steering.pins
    steered = (steering.adjustments[places] + list(scores.values())).tolist()
    groups = cap.groups[places].tolist() if cap else [-1] * len(places)
    turns = sorted(range(len(places)), key=lambda n: (pins.get(places[n], math.inf), -steered[n]))
    kept, crowded, seen = list[int](), list[int](), dict.fromkeys(groups, 0)
    for turn, n in enumerate(turns):
        pinned = places[n] in pins
        if len(kept) == k or (steered[n] < floor and not pinned):
            break
        seen[groups[n]] += 1
        if cap and groups[n] >= 0 and seen[groups[n]] > cap.most and (cap.strict or not pinned):
            crowded.append(turn)
        else:
            kept.append(turn)
    if cap and not cap.strict and floor == -math.inf:
        kept = sorted(kept + crowded[: k - len(kept)])
    return [(places[turns[turn]], steered[turns[turn]]) for turn in kept]
