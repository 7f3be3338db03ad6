"""The test rows, ranked among a few drawn negatives and against the whole catalogue."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from graphrec import metrics
from graphrec.evaluate.held_out import HeldOut, Queries
from graphrec.evaluate.report import Task, Values, make_task
from graphrec.model.factors import NOBODY
from graphrec.model.ranking import best_of, chunks, marks, rank
from graphrec.recommend.recommender import Recommender

_MOST_BLANKS = 20_000
_AMONG = (5, 10, 20, 50)
_CUTOFFS = (1, 3, 5, 10, 20, 50)
_ANY_SLOT = -1


class Protocols:
    def __init__(self, recommender: Recommender, ks: Sequence[int]) -> None:
        self._model, self._shelf, self._ks = recommender.model, recommender.shelf, ks
        self._numbers = np.append(recommender.numbers, NOBODY)
        self._held_out = HeldOut(recommender.graph, recommender.shelf)
        self._random = np.random.default_rng(0)

    def run(self, slot: int | None) -> list[Task]:
        blanks, next_items = self._held_out.blanks(), self._held_out.next_items()
        if slot is not None:
            blanks = blanks[np.flatnonzero(self._shelf.slots[blanks.answers.indices] == slot)]
        blanks = blanks[np.sort(self._random.permutation(len(blanks))[:_MOST_BLANKS])]
        known = self._model.user_numbers(next_items.users) != NOBODY
        next_items = next_items[np.flatnonzero(known)]
        if not (len(blanks) or len(next_items)):
            return []
        choices = self._held_out.choices()
        asked = {
            "goes with": (blanks, self._shelf.slots[blanks.answers.indices]),
            "for user": (next_items, np.full(len(next_items), _ANY_SLOT)),
        }
        tasks = []
        for name, (queries, slots) in asked.items():
            if len(queries):
                lists = self._whole_catalog(queries, slots)
                tasks.append(make_task(f"{name}, whole catalogue", lists, queries.groups))
                values, groups = self._among_few(queries, slots, choices)
                if len(groups):
                    tasks.append(make_task(f"{name}, drawn negatives", values, groups))
        return tasks

    def _whole_catalog(self, queries: Queries, slots: np.ndarray) -> Values:
        k = max(self._ks)
        hits = {system: np.zeros((len(queries), k), bool) for system in ("model", "popularity")}
        users = self._model.user_numbers(queries.users)
        barred = self._shelf.owned(list(queries.users)) + marks(
            list(queries.context), len(self._shelf.ids)
        )
        for slot in np.unique(slots):
            rows = np.flatnonzero(slots == slot)
            places = np.flatnonzero((self._shelf.slots == slot) | (slot == _ANY_SLOT))
            items, closed = self._numbers[places], barred[rows][:, places]
            context = self._numbers[queries.context[rows]]
            uses = self._model.uses[items].astype(np.float32)
            popular = [
                best_of(np.tile(uses, (closed[part].shape[0], 1)), closed[part], k).places
                for part in chunks(len(rows), len(items))
            ]
            lists = {
                "model": rank(self._model, users[rows], context, items, closed, k).places,
                "popularity": np.concatenate(popular),
            }
            for system, best in lists.items():
                right = queries.answers[rows[:, None], places[best]].toarray()
                hits[system][rows, : best.shape[1]] = right & (best >= 0)
        relevant = queries.answers.sum(1)
        return {
            system: {
                name: values
                for k in self._ks
                for name, values in metrics.top_k(found[:, :k], relevant).items()
            }
            for system, found in hits.items()
        }

    def _among_few(
        self, queries: Queries, slots: np.ndarray, choices: pd.DataFrame
    ) -> tuple[Values, np.ndarray]:
        rows, candidates = self._draw(queries, slots, choices)
        items, width = self._numbers[candidates], candidates.shape[1]
        users = self._model.user_numbers(queries.users[rows]).repeat(width)
        context = self._numbers[queries.context[rows]].repeat(width, axis=0)
        scores = self._model.score_pairs(users, context, items.ravel())
        scores += self._model.prior_weight(users, context) * self._model.prior[items.ravel()]
        systems = {"model": scores.reshape(items.shape), "popularity": self._model.uses[items]}
        return {s: _sampled_metrics(scores) for s, scores in systems.items()}, queries.groups[rows]

    def _draw(
        self, queries: Queries, slots: np.ndarray, choices: pd.DataFrame
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each right answer: its query [n], and it with negatives that others chose [n, N]."""
        own = defaultdict(list, choices.groupby("user")["item"].agg(list).to_dict())
        chosen = np.unique(choices["item"])
        pools = {s: chosen[(self._shelf.slots[chosen] == s) | (s == _ANY_SLOT)] for s in set(slots)}
        rows, drawn = [], []
        for row, answer in zip(*queries.answers.nonzero(), strict=True):
            taken = {answer, *queries.context[row].tolist(), *own[queries.users[row]]}
            pool = pools[slots[row]]
            draws = self._random.choice(
                pool, min(len(pool), max(_AMONG) + len(taken)), replace=False
            )
            negatives = [item for item in draws.tolist() if item not in taken][: max(_AMONG) - 1]
            if len(negatives) >= min(_AMONG) - 1:
                rows.append(row)
                drawn.append([answer, *negatives])
        # A small shop may not have enough of each slot for the larger N.
        width = min(map(len, drawn), default=max(_AMONG))
        return np.array(rows, int), np.array([row[:width] for row in drawn], int).reshape(-1, width)


def _sampled_metrics(scores: np.ndarray) -> dict[str, np.ndarray]:
    true, negatives = scores[:, 0], scores[:, 1:]
    values = {"auc": metrics.auc(true, negatives)}
    for among in (n for n in _AMONG if n <= scores.shape[1]):
        few = negatives[:, : among - 1]
        values[f"mrr of {among}"] = metrics.reciprocal_rank(true, few)
        for cutoff in (k for k in _CUTOFFS if k <= among):
            values[f"mrr@{cutoff} of {among}"] = metrics.reciprocal_rank(true, few, cutoff)
    return values
