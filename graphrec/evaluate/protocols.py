"""Test queries, ranked against the whole catalogue and among a few drawn negatives."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import scipy.sparse as sparse

from graphrec import metrics
from graphrec.evaluate.held_out import ANY_SLOT, Queries
from graphrec.evaluate.report import Task, make_task, parts_of
from graphrec.model.ranking import best_of, chunks, final_scores, marks, rank, without
from graphrec.progress import bar

_MOST_SAMPLED = 20_000  # Rows that are ranked among drawn negatives.
_AMONG = (5, 10, 20, 50)
_CUTOFFS = (1, 3, 5, 10, 20, 50)
_QUERIES_AT_ONCE = 512


def model_lists(queries: Queries, k: int) -> np.ndarray:
    return _lists(queries, k, baselines={})["model"]


def _lists(queries: Queries, k: int, baselines: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each system's places [n, k], from all of the wanted slot less what the user already has."""
    field = queries.field
    lists = {system: np.full((len(queries), k), -1) for system in ("model", *baselines)}
    users = field.model.user_numbers(queries.users)
    barred = field.owned(list(queries.users)) + marks(list(queries.context), len(field.ids))
    batches = [
        (slot, rows)
        for slot in np.unique(queries.wanted)
        for rows in chunks(np.flatnonzero(queries.wanted == slot), _QUERIES_AT_ONCE)
    ]
    for slot, rows in bar("Ranking", len(batches), "batches", batches):
        places = np.flatnonzero((field.slots == slot) | (slot == ANY_SLOT))
        items, closed = field.numbers[places], barred[rows][:, places]
        context = field.numbers[queries.context[rows]]
        found = {
            name: _best_for_all(scores[places], closed, k) for name, scores in baselines.items()
        }
        found["model"] = rank(field.model, users[rows], context, items, closed, k).places
        for system, best in found.items():
            lists[system][rows, : best.shape[1]] = np.append(places, -1)[best]
    return lists


def whole_catalog(name: str, queries: Queries, ks: Sequence[int]) -> Task:
    rows = np.arange(len(queries))[:, None]
    hits = {
        system: queries.answers[rows, places].toarray() & (places >= 0)
        for system, places in _lists(queries, max(ks), queries.field.baselines).items()
    }
    relevant = queries.answers.sum(1)
    values = {
        system: {m: v for k in ks for m, v in metrics.top_k(found[:, :k], relevant).items()}
        for system, found in hits.items()
    }
    return make_task(f"{name}, whole catalogue", values, queries.groups)


def among_few(name: str, queries: Queries) -> list[Task]:
    """Each right answer among N, the rest drawn from what only other users chose."""
    field = queries.field
    rows, places = _draw(queries)
    if not len(rows):
        return []
    asked, items = queries[rows], field.numbers[places]
    users, context = field.model.user_numbers(asked.users), field.numbers[asked.context]
    systems = {
        "model": final_scores(field.model, users, context, items, np.zeros(len(rows), bool)),
        **{name: scores[places] for name, scores in field.baselines.items()},
    }
    values = {system: _sampled_metrics(scores) for system, scores in systems.items()}
    parts = parts_of(field, asked.users, places[:, 0])
    return [make_task(f"{name}, drawn negatives", values, asked.groups, parts)]


def _best_for_all(scores: np.ndarray, barred: sparse.csr_array, k: int) -> np.ndarray:
    """Each query's best places [n, k] by the same scores [m], less those that it bars."""
    top = np.argsort(-scores, kind="stable")[: k + barred.sum(1).max()]
    lists = best_of(without(barred[:, top], np.tile(scores[top], (barred.shape[0], 1))), k)
    return np.append(top, -1)[lists.places]


def _draw(queries: Queries) -> tuple[np.ndarray, np.ndarray]:
    """For a sample of right answers: the query [n], and the answer with negatives [n, N]."""
    field, random = queries.field, np.random.default_rng(0)
    asking, answers = queries.answers.nonzero()
    own = defaultdict(set)
    choosers = [*field.earlier.user.tolist(), *queries.users[asking]]
    chosen = np.concatenate([field.earlier["item"].to_numpy(int), answers])
    for user, place in zip(choosers, chosen.tolist(), strict=True):
        if user is not None:
            own[user].add(place)
    chosen = np.unique(chosen)
    pools = {s: chosen[(field.slots[chosen] == s) | (s == ANY_SLOT)] for s in set(queries.wanted)}
    rows, drawn = [], []
    for n in np.sort(random.permutation(len(answers))[:_MOST_SAMPLED]):
        row, pool = asking[n], pools[queries.wanted[asking[n]]]
        taken = own[queries.users[row]] | {answers[n], *queries.context[row].tolist()}
        draws = random.choice(pool, min(len(pool), max(_AMONG) + len(taken)), replace=False)
        negatives = [place for place in draws.tolist() if place not in taken][: max(_AMONG) - 1]
        if len(negatives) >= min(_AMONG) - 1:
            rows.append(row)
            drawn.append([answers[n], *negatives])
    # A small slot may not have enough items: N is what most rows reach, and the others drop out.
    width = sorted(map(len, drawn))[len(drawn) // 4] if drawn else max(_AMONG)
    full = [n for n, row in enumerate(drawn) if len(row) >= width]
    return np.array(rows, int)[full], np.array([drawn[n][:width] for n in full], int)


def _sampled_metrics(scores: np.ndarray) -> dict[str, np.ndarray]:
    true, negatives = scores[:, 0], scores[:, 1:]
    values = {"auc": metrics.auc(true, negatives)}
    for among in (n for n in _AMONG if n <= scores.shape[1]):
        few = negatives[:, : among - 1]
        values[f"mrr of {among}"] = metrics.reciprocal_rank(true, few)
        for cutoff in (k for k in _CUTOFFS if k <= among):
            values[f"mrr@{cutoff} of {among}"] = metrics.reciprocal_rank(true, few, cutoff)
    return values
