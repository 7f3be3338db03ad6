"""The best k of many candidates, for many queries at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from graphrec.model.model import Model

_SCORES_AT_ONCE = 2**24


class Ranked(NamedTuple):
    """For each query, places in the candidates, best first; −1 where too few were allowed."""

    places: np.ndarray  # [n, k]
    scores: np.ndarray  # [n, k]


def rank(
    model: Model,
    users: np.ndarray,
    context: np.ndarray,
    candidates: np.ndarray,
    barred: sparse.csr_array,
    k: int,
) -> Ranked:
    """Users [n] with contexts [n, c] over candidates [m], less the places `barred` [n, m] marks."""
    parts = [
        best_of(model.list_scores(users[rows], context[rows], candidates), barred[rows], k)
        for rows in chunks(len(users), len(candidates))
    ]
    return Ranked(*(np.concatenate(part) for part in zip(*parts, strict=True)))


def chunks(queries: int, candidates: int) -> Iterator[slice]:
    """As many queries at a time as keep the matrix of scores small."""
    step = max(1, _SCORES_AT_ONCE // max(1, candidates))
    return (slice(start, start + step) for start in range(0, max(1, queries), step))


def best_of(scores: np.ndarray, barred: sparse.csr_array, k: int) -> Ranked:
    """Overwrites `scores` [n, m]."""
    scores[barred.nonzero()] = -np.inf
    if k < scores.shape[1]:
        places = np.sort(np.argpartition(scores, -k, axis=1)[:, -k:])
    else:
        places = np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    order = np.argsort(-np.take_along_axis(scores, places, 1), axis=1, kind="stable")
    places = np.take_along_axis(places, order, 1)
    best = np.take_along_axis(scores, places, 1)
    return Ranked(np.where(best > -np.inf, places, -1), best)


def marks(rows: list[np.ndarray], width: int) -> sparse.csr_array:
    """A matrix [len(rows), width] that marks each row's places. Negative places are ignored."""
    places = np.concatenate([np.empty(0, np.int64), *rows])
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    kept = places >= 0
    entries = (np.ones(kept.sum(), bool), (owners[kept], places[kept]))
    return sparse.csr_array(entries, shape=(len(rows), width))
