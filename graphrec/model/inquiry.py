"""What the evidence says of a batch of queries: their graph neighbours, and the ranker's inputs."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from graphrec.model.evidence import DIFFUSION_LENGTH, FACTS, of_rows, row_of
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranker import Features

Columns = Iterator[tuple[Sequence[str], np.ndarray]]  # Names, and their values [n, m, names].

_SIDES = {
    "for_user": ["user"],
    "outfits": ["user"],
    "goes_with": ["user", "given"],
    "fit": ["given"],
    "next": ["given"],
}
_COMPARED = ("price", "listed_at", "uses")
_COMPARED_AT = [FACTS.index(name) for name in _COMPARED]


class _Side:
    """One side of the queries, users or contexts, as weighted sets of candidates to walk from."""

    def __init__(self, model: Model, seeds: list[tuple[np.ndarray, np.ndarray]], rows: np.ndarray):
        """`rows` [n] is each query's place among the distinct `seeds`."""
        self.model, self.seeds, self.rows = model, seeds, rows
        self.totals = np.array([weights.sum() for _, weights in seeds], np.float32)

    @cached_property
    def ends(self) -> list[tuple[np.ndarray, np.ndarray]]:
        means = [
            (items, w / total) for (items, w), total in zip(self.seeds, self.totals, strict=True)
        ]
        return list(self.model.walks.ends(of_rows(means, len(self.model.prior))))

    def nearest(self, place_of: np.ndarray, k: int) -> np.ndarray:
        """[n, k]: the places where most of the walks end, other than their seeds."""
        table = np.full((len(self.seeds), k), -1)
        for row, (seeds, _), ends in zip(table, self.seeds, self.ends, strict=True):
            of_seeds, place_of[seeds] = place_of[seeds], -1
            found = self.model.walks.nearest(*ends, place_of, k)
            row[: len(found)], place_of[seeds] = found, of_seeds
        return table[self.rows]

    def walked_to(self, candidates: np.ndarray) -> Columns:
        sizes = np.array([len(items) for items, _ in self.seeds], np.float32)
        yield ["size"], sizes[self.rows, None, None]
        walks = self.model.walks
        found = walks.read(self.ends, self.rows, candidates)
        found[..., :2] *= self.totals[self.rows, None, None]  # Counts say more here than shares.
        yield walks.names, found

    def total(self, table: np.ndarray) -> np.ndarray:
        """[n, columns]: the weighted sum of each query's seeds' rows."""
        flat = table.reshape(len(table), -1)
        return np.stack([weights @ flat[items] for items, weights in self.seeds])[self.rows]


class Inquiry:
    def __init__(self, model: Model, users: np.ndarray, context: np.ndarray, task: str) -> None:
        assert model.evidence, "Only a model with a ranker is asked for evidence."
        self._model, self._users, self._evidence = model, users, model.evidence
        self._sides = {
            name: _users(model, users) if name == "user" else _given(model, context)
            for name in _SIDES[task]
        }

    def neighbours(self, candidates: np.ndarray, k: int) -> list[np.ndarray]:
        """For each side, places [n, k] in the candidates, nearest first; −1 for none."""
        place_of = np.full(len(self._evidence.groups), -1)
        place_of[candidates] = np.arange(len(candidates))
        place_of[NOBODY] = -1
        return [side.nearest(place_of, k) for side in self._sides.values() if side.totals.any()]

    def features(self, candidates: np.ndarray, scores: np.ndarray) -> Features:
        """Of each query's own candidates [n, m], given their first scores."""
        parts = list(self._columns(candidates, scores))
        names = tuple(name for named, _ in parts for name in named)
        table, end = np.empty((*candidates.shape, len(names)), np.float32), 0
        for named, values in parts:
            table[..., end : (end := end + len(named))] = values
        return Features(names, table)

    def _columns(self, candidates: np.ndarray, scores: np.ndarray) -> Columns:
        known, factors = self._evidence, self._model.factors
        modalities, blocks = list(self._model.card.widths), self._model.card.block_marks
        facts, vectors = known.facts[candidates], factors.items[candidates]
        lengths = np.sqrt(np.square(vectors) @ blocks)
        diffusion = known.diffusion[candidates].astype(np.float32)
        yield ["score"], scores[..., None]
        yield FACTS, facts
        tastes = vectors @ (factors.users[self._users, :, None] * blocks)
        yield [f"taste_{name}" for name in modalities], tastes

        def of_side(side: _Side) -> Columns:
            yield from side.walked_to(candidates)
            yield from _distances(side.total(known.known_facts), facts)
            mean = side.total(factors.items)[..., None] * blocks
            mean /= np.sqrt(np.square(mean).sum(1, keepdims=True)) + 1e-12
            yield [f"like_{name}" for name in modalities], vectors @ mean / (lengths + 1e-12)
            cosines = _diffused(side.total(known.diffusion), diffusion, known.linked[candidates])
            yield [f"diffusion_{view}" for view in range(cosines.shape[2])], cosines

        for prefix, side in self._sides.items():
            yield from (([f"{prefix}_{n}" for n in names], v) for names, v in of_side(side))


def _users(model: Model, users: np.ndarray) -> _Side:
    """Each distinct user is walked from once."""
    assert model.history is not None
    askers, rows = _distinct(users.tolist())
    return _Side(model, [row_of(model.history, user) for user in askers], rows)


def _given(model: Model, context: np.ndarray) -> _Side:
    contexts, rows = _distinct([frozenset(row) - {NOBODY} for row in context.tolist()])
    seeds = [(np.array(sorted(items), int), np.ones(len(items), np.float32)) for items in contexts]
    return _Side(model, seeds, rows)


def _distinct(keys: list) -> tuple[list, np.ndarray]:
    numbers: dict[object, int] = {}
    rows = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return list(numbers), rows


def _distances(totals: np.ndarray, facts: np.ndarray) -> Columns:
    """From the seeds' sums of their facts, then counts of their known ones [n, 2 · facts]."""
    sums, known = totals.reshape(len(totals), 2, 1, -1).swapaxes(0, 1)
    with np.errstate(invalid="ignore"):
        gaps = (facts - sums / known)[..., _COMPARED_AT]
    yield [f"{name}_gap" for name in _COMPARED], gaps
    yield [f"{name}_distance" for name in _COMPARED], np.abs(gaps)


def _diffused(origin: np.ndarray, candidates: np.ndarray, linked: np.ndarray) -> np.ndarray:
    """Cosines of [n, views · d] with [n, m, views, d]; NaN where one has no links."""
    origin = origin.reshape(len(origin), *candidates.shape[2:], 1)
    with np.errstate(invalid="ignore"):
        unit = origin / (DIFFUSION_LENGTH * np.sqrt(np.square(origin).sum(2, keepdims=True)))
    dots = (candidates.swapaxes(1, 2) @ unit)[..., 0].swapaxes(1, 2)
    return np.where(linked[..., None], dots, np.float32("nan"))
