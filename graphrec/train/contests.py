"""Validation rows as contests for the ranker: right answers among retrieved and drawn negatives.

The model behind the scores and the evidence has seen none of these rows.
"""

from dataclasses import dataclass

import numpy as np

from graphrec.model.evidence import Matrix, counts
from graphrec.model.factors import NOBODY
from graphrec.model.inquiry import Inquiry
from graphrec.model.model import Model, padded
from graphrec.model.ranking import chunks, marks, shortlist, without
from graphrec.progress import bar
from graphrec.train.examples import Examples
from graphrec.train.sampling import ANY_ITEM, in_group, wanted_groups

_MOST_QUERIES = {
    "goes_with": 50_000,
    "for_user": 50_000,
    "outfits": 50_000,
    "fit": 20_000,
    "next": 12_000,
}
_ANSWERS, _RETRIEVED, _DRAWN = 4, 20, 12  # A contest's places.
_FEW_QUERIES, _WIDER = 5_000, 3  # Few contests can afford more negatives each.
_WITHOUT_USER = 0.1  # The share of "goes with" queries that are asked for nobody.
_QUERIES_AT_ONCE = 256


@dataclass(frozen=True)
class Contests:
    features: np.ndarray  # [n, m, names]
    names: tuple[str, ...]
    right: np.ndarray  # [n, m]
    stands_for: np.ndarray  # [n, m]: how many of the catalogue's candidates; 0 for an empty place.
    owners: np.ndarray  # [n]: equal for contests that must stay on one side of a split.

    def __len__(self) -> int:
        return len(self.right)

    def __getitem__(self, rows: np.ndarray) -> "Contests":
        parts = (self.right[rows], self.stands_for[rows], self.owners[rows])
        return Contests(self.features[rows], self.names, *parts)

    @property
    def scores(self) -> np.ndarray:
        return self.features[..., self.names.index("score")]


class ContestMaker:
    def __init__(self, model: Model, examples: Examples, seed: int) -> None:
        self._model = model
        self._slots = model.factors.slots[:-1]
        self._random = np.random.default_rng(seed)
        owned = examples[examples.owned & ~examples.valid]
        shape = (len(model.user_ids) + 1, len(self._slots))  # The last row is empty, for NOBODY.
        self._owned = counts(owned.user, owned.target, shape) > 0

    def make(self, task: str, rows: Examples) -> Contests:
        asked, answers = self._queries(task, rows)
        groups = (
            np.full(len(asked), ANY_ITEM) if task == "next" else wanted_groups(asked, self._slots)
        )
        batches = [
            (group, part)
            for group in np.unique(groups)
            for part in chunks(np.flatnonzero(groups == group), _QUERIES_AT_ONCE)
        ]
        breadth = _WIDER if len(asked) < _FEW_QUERIES else 1
        parts = []
        for group, part in bar(f"Gathering evidence, {task}", len(batches), "batches", batches):
            # Drawn as often as they are answers, so that popularity cannot help to judge fit.
            drawn_from = asked.target[groups == group] if task == "fit" else None
            parts.append(
                self._batch(
                    task, asked[part], [answers[n] for n in part], group, drawn_from, breadth
                )
            )
        features, right, stands_for, owners = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("features", "right", "stands_for", "owners")
        )
        return Contests(features, parts[0].names, right, stands_for, owners)

    def _queries(self, task: str, rows: Examples) -> tuple[Examples, list[np.ndarray]]:
        """In the order of their users, whose walks a batch can then share."""
        rows = rows[np.argsort(rows.user, kind="stable")]
        starts = np.arange(len(rows))
        if task in ("for_user", "outfits"):
            starts = np.unique(rows.user, return_index=True)[1]
        answers = np.split(rows.target, starts[1:])
        chosen = np.sort(self._random.permutation(len(starts))[: _MOST_QUERIES.get(task)])
        return rows[starts[chosen]], [answers[n] for n in chosen]

    def _batch(
        self,
        task: str,
        asked: Examples,
        answers: list[np.ndarray],
        group: int,
        drawn_from: np.ndarray | None,
        breadth: int,
    ) -> Contests:
        model, random, count = self._model, self._random, len(asked)
        from_list, from_pool = breadth * _RETRIEVED, breadth * _DRAWN
        anonymous = {"fit": 1, "goes_with": _WITHOUT_USER}.get(task, 0)
        users = np.where(random.random(count) < anonymous, NOBODY, asked.user)
        inquiry = Inquiry(model, users, asked.context, task)
        pool = np.flatnonzero(in_group(self._slots, group))
        place_of = np.full(len(self._slots) + 1, -1)
        place_of[pool] = np.arange(len(pool))
        right = padded([place_of[random.permutation(row)] for row in answers], _ANSWERS)
        barred = self._owned[users][:, pool] + marks(list(place_of[asked.context]), len(pool))
        closed = barred + marks([place_of[row] for row in answers], len(pool))

        if drawn_from is None:
            scores = without(barred, model.rough_scores(users, asked.context, pool, task))
            listed = shortlist(inquiry, scores, pool, k=0)
            retrieved = padded([random.permutation(row[row >= 0]) for row in listed], from_list)
            drawn = random.integers(len(pool), size=(count, from_pool))
            is_listed = marks(list(listed), len(pool))
            places = np.concatenate([right, retrieved, drawn], axis=1)
            # A right answer is weighed like the negatives around it, or its being there would tell.
            inside = _marked(is_listed, places)
            sizes = (listed >= 0).sum(1, keepdims=True)
            stands_for = np.where(inside, np.maximum(sizes / from_list, 1), len(pool) / from_pool)
            stands_for[:, -from_pool:] *= ~inside[:, -from_pool:]
        else:
            drawn = place_of[random.choice(drawn_from, (count, from_list + from_pool))]
            places = np.concatenate([right, drawn], axis=1)
            stands_for = np.ones(places.shape)
        is_right = np.arange(places.shape[1]) < _ANSWERS
        usable = (places >= 0) & ~np.where(
            is_right, _marked(barred, places), _marked(closed, places)
        )
        scores = model.own_scores(users, asked.context, pool[places], task)
        features = inquiry.features(pool[places], scores)
        return Contests(
            features=features.table,
            names=features.names,
            right=usable & is_right,
            stands_for=(stands_for * usable).astype(np.float32),
            owners=np.where(asked.has_context, asked.origin, asked.user),
        )


def _marked(matrix: Matrix, places: np.ndarray) -> np.ndarray:
    return matrix[np.arange(len(places))[:, None], places].toarray()
