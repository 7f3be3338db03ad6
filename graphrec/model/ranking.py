"""The two stages: the scorer and the graph retrieve a shortlist, and the ranker orders it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from graphrec.model.factors import MAX_CONTEXT, NOBODY
from graphrec.model.inquiry import Inquiry
from graphrec.model.model import Model

_SCORES_AT_ONCE = 2**24
_PAIRS_AT_ONCE = 2**12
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
    task: str | None = None,
) -> Ranked:
    """Users [n] with contexts [n, c] over candidates [m], less the places `barred` [n, m] marks.

    Without a `task`, each query's follows from what it gives.
    """
    width = min(k, len(candidates))
    ranked = Ranked(np.full((len(users), width), -1), np.zeros((len(users), width), np.float32))
    if not width:
        return ranked
    tasks = np.full(len(users), task) if task else model.tasks(users, context, candidates.max())
    # A batch's shortlists are shared out among its sides, so those with no user go apart.
    personal = users != NOBODY
    for kind, with_user in set(zip(tasks.tolist(), personal.tolist(), strict=True)):
        ranker, alike = model.rankers.get(kind), (tasks == kind) & (personal == with_user)
        room = max(len(candidates), (k + _FROM_SCORER) * 2**11 if ranker else 0)
        for rows in chunks(np.flatnonzero(alike), _SCORES_AT_ONCE // room):
            asked = users[rows], context[rows]
            closed = barred if len(rows) == len(users) else barred[rows]
            if ranker:
                inquiry = Inquiry(model, *asked, kind)
                scores = without(closed, model.rough_scores(*asked, candidates, kind))
                places = shortlist(inquiry, scores, candidates, k)
                scores = model.own_scores(*asked, candidates[places], kind)
                scores += ranker.correction(inquiry.features(candidates[places], scores))
                order, best = best_of(np.where(places >= 0, scores, -np.inf), k)
                found = np.where(order >= 0, _each(places, order), -1)
            else:
                scores = model.list_scores(*asked, candidates, kind)
                found, best = best_of(without(closed, scores), k)
            ranked.places[rows], ranked.scores[rows] = found[:, :width], best[:, :width]
    return ranked


def rank_next(
    model: Model, clicks: np.ndarray, candidates: np.ndarray, barred: sparse.csr_array, k: int
) -> Ranked:
    """What comes next in visits, from their clicks [n, c], the newest last."""
    backwards = clicks[:, ::-1]
    newest = _each(backwards, np.argsort(backwards == NOBODY, kind="stable"))[:, :MAX_CONTEXT]
    return rank(model, np.full(len(clicks), NOBODY), newest, candidates, barred, k, "next")


def shortlist(inquiry: Inquiry, scores: np.ndarray, candidates: np.ndarray, k: int) -> np.ndarray:
    """Places [n, ·]: the best scores, then the graph's nearest. Overwrites `scores`."""
    rows = np.arange(len(scores))[:, None]
    parts = [best_of(scores, max(k, _FROM_SCORER)).places]
    sides = inquiry.neighbours(candidates, _FROM_SCORER + _FROM_GRAPH)
    for nearest in sides:
        # An empty place stands in for the row's best, which is taken already.
        scores[rows, np.where(parts[-1] >= 0, parts[-1], parts[0][:, :1])] = -np.inf
        free = np.where((nearest >= 0) & (scores[rows, nearest] > -np.inf), nearest, -1)
        order = np.argsort(free < 0, kind="stable")[:, : _FROM_GRAPH // len(sides)]
        parts.append(free[rows, order])
    return np.concatenate(parts, axis=1)


def final_scores(
    model: Model,
    users: np.ndarray,
    context: np.ndarray,
    candidates: np.ndarray,
    fit_alone: np.ndarray,
) -> np.ndarray:
    """Each query's own candidates [n, m], as a list would score them or, where `fit_alone`, not."""
    tasks = np.where(fit_alone, "fit", model.tasks(users, context, candidates.max(1)))
    scores = np.empty(candidates.shape, np.float32)
    for task in set(tasks.tolist()):
        asked = np.flatnonzero(tasks == task)
        by_user = asked[np.argsort(users[asked], kind="stable")]
        for rows in chunks(by_user, min(_PAIRS_AT_ONCE // candidates.shape[1], 512)):
            scores[rows] = model.own_scores(users[rows], context[rows], candidates[rows], task)
            if ranker := model.rankers.get(task):
                inquiry = Inquiry(model, users[rows], context[rows], task)
                scores[rows] += ranker.correction(inquiry.features(candidates[rows], scores[rows]))
    return scores


def score_rows(
    model: Model,
    users: Sequence[str | None],
    contexts: Sequence[Sequence[str]],
    items: Sequence[str],
) -> np.ndarray:
    """By ids. With given items and no user, the score is the fit alone."""
    fit_alone = np.array([not u and len(c) > 0 for u, c in zip(users, contexts, strict=True)])
    query = model.user_numbers(users), model.context_numbers(contexts)
    return final_scores(model, *query, model.item_numbers(items)[:, None], fit_alone)[:, 0]


def chunks(rows: np.ndarray, size: int) -> Iterator[np.ndarray]:
    size = max(1, size)
    return (rows[start : start + size] for start in range(0, len(rows), size))


def without(barred: sparse.csr_array, scores: np.ndarray) -> np.ndarray:
    """Overwrites `scores`."""
    rows = np.arange(len(scores)).repeat(barred.indptr[1:] - barred.indptr[:-1])
    scores[rows, barred.indices] = -np.inf
    return scores


def best_of(scores: np.ndarray, k: int) -> Ranked:
    if k < scores.shape[1]:
        places = np.sort(np.argpartition(scores, -k, axis=1)[:, -k:])
    else:
        places = np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    places = _each(places, np.argsort(-_each(scores, places), axis=1, kind="stable"))
    best = _each(scores, places)
    return Ranked(np.where(best > -np.inf, places, -1), best)


def marks(rows: list[np.ndarray], width: int) -> sparse.csr_array:
    """A matrix [len(rows), width] that marks each row's places. Negative places are ignored."""
    kept = [sorted({place for place in row.tolist() if place >= 0}) for row in rows]
    places = np.fromiter(chain.from_iterable(kept), np.int32)
    entries = np.ones(len(places), bool), places, np.cumsum([0, *map(len, kept)], dtype=np.int32)
    return sparse.csr_array(entries, shape=(len(rows), width))


def _each(table: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Each row's own columns."""
    return table[np.arange(len(table))[:, None], columns]
