"""The two stages: the scorer and the graph retrieve a shortlist, and the ranker orders it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from graphrec.model.inquiry import Inquiry
from graphrec.model.model import Model

_SCORES_AT_ONCE = 2**24
_PAIRS_AT_ONCE = 2**14
_FROM_SCORER, _FROM_GRAPH = 100, 50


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
    width = min(k, len(candidates))
    ranked = Ranked(np.full((len(users), width), -1), np.zeros((len(users), width), np.float32))
    tasks = (
        model.tasks(users, context, np.full(len(users), candidates.max())) if width else users[:0]
    )
    for task in np.unique(tasks):
        ranker = model.rankers.get(task)
        room = max(len(candidates), (k + _FROM_SCORER) * 2**10 if ranker else 0)
        for rows in chunks(np.flatnonzero(tasks == task), _SCORES_AT_ONCE // room):
            scores = model.list_scores(users[rows], context[rows], candidates)
            if ranker:
                inquiry = Inquiry(model, users[rows], context[rows])
                places = shortlist(inquiry, scores, candidates, barred[rows], k)
                scores = np.where(places >= 0, np.take_along_axis(scores, places, 1), -np.inf)
                scores += ranker.correction(inquiry.features(candidates[places], scores, task))
                order, best = best_of(scores, k)
                found = np.where(order >= 0, np.take_along_axis(places, order, 1), -1)
            else:
                found, best = best_of(without(barred[rows], scores), k)
            ranked.places[rows], ranked.scores[rows] = found[:, :width], best[:, :width]
    return ranked


def shortlist(
    inquiry: Inquiry, scores: np.ndarray, candidates: np.ndarray, barred: sparse.csr_array, k: int
) -> np.ndarray:
    """Places [n, ·]: the scorer's best, then the graph's nearest. Marks `barred` in the scores."""
    first = best_of(without(barred, scores), max(k, _FROM_SCORER)).places
    places = np.concatenate([first, inquiry.neighbours(candidates)], axis=1)
    order = np.argsort(places, axis=1, kind="stable")
    again = np.diff(np.take_along_axis(places, order, 1), axis=1, prepend=-1) == 0
    np.put_along_axis(places, order, np.where(again, -1, np.take_along_axis(places, order, 1)), 1)
    places[np.take_along_axis(scores, places, 1) == -np.inf] = -1
    kept = np.argsort(places < 0, axis=1, kind="stable")[:, : first.shape[1] + _FROM_GRAPH]
    return np.take_along_axis(places, kept, 1)


def final_scores(
    model: Model,
    users: np.ndarray,
    context: np.ndarray,
    candidates: np.ndarray,
    fit_alone: np.ndarray,
) -> np.ndarray:
    """Each query's own candidates [n, m], as a list would score them or, where `fit_alone`, not."""
    tasks = np.where(fit_alone, "fit", model.tasks(users, context, candidates.max(1)))
    width = candidates.shape[1]
    scores = model.score_pairs(users.repeat(width), context.repeat(width, 0), candidates.ravel())
    priors = np.where(fit_alone, 0, model.prior_weight(tasks))[:, None] * model.prior[candidates]
    scores = scores.reshape(candidates.shape) + priors
    for task, ranker in model.rankers.items():
        asked = np.flatnonzero(tasks == task)
        by_user = asked[np.argsort(users[asked], kind="stable")]
        for rows in chunks(by_user, min(_PAIRS_AT_ONCE // width, 1024)):
            inquiry = Inquiry(model, users[rows], context[rows])
            scores[rows] += ranker.correction(
                inquiry.features(candidates[rows], scores[rows], task)
            )
    return scores


def chunks(rows: np.ndarray, size: int) -> Iterator[np.ndarray]:
    size = max(1, size)
    return (rows[start : start + size] for start in range(0, len(rows), size))


def without(barred: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """Overwrites `scores`."""
    scores[barred.nonzero()] = -np.inf
    return scores


def best_of(scores: np.ndarray, k: int) -> Ranked:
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
