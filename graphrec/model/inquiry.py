"""What the evidence says of a batch of queries: their graph neighbours, and the ranker's inputs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from graphrec.model.evidence import FACTS, Evidence, Matrix, one_hot, shares
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model

Columns = Iterator[tuple[str, np.ndarray]]

_SIDES = {
    "for_user": ["user"],
    "outfits": ["user"],
    "goes_with": ["user", "given"],
    "fit": ["given"],
}
_FROM_EACH_WALK = 40
_COMPARED = ("price", "listed_at", "uses")


@dataclass(frozen=True)
class _Side:
    """One side of the queries, users or contexts, as sets of candidates to walk from."""

    evidence: Evidence
    seeds: Matrix  # [distinct, candidates + 1]
    rows: np.ndarray  # [n]: each query's row of the seeds.

    @cached_property
    def mean(self) -> Matrix:
        return shares(self.seeds)

    @cached_property
    def walks(self) -> dict[str, tuple[Matrix, np.ndarray | None]]:
        """Where walks from the seeds end: at candidates, or at groups of them."""
        known = self.evidence
        partners = self.mean @ known.to_partners
        found: dict[str, tuple[Matrix, np.ndarray | None]] = {
            "itself": (self.seeds, None),
            "together": (self.seeds @ known.together, None),
            "partners": (partners, None),
            "second_partners": (partners @ known.to_partners, None),
            "wearers": (self.mean @ known.to_wearers @ known.to_choices, None),
        }
        for name, (groups, members, links) in known.to_groups.items():
            same = self.mean @ members
            found |= {f"same_{name}": (same, groups), f"paired_{name}": (same @ links, groups)}
        return found

    def leads(self) -> Iterator[Matrix]:
        """The walks that suggest candidates."""
        for name in ("wearers", "partners", "second_partners"):
            yield self.walks[name][0]
        if "product" in self.evidence.to_groups:
            yield self.walks["same_product"][0] @ self.evidence.to_groups["product"][1].T

    def nearest(self, ends: Matrix, place_of: np.ndarray) -> np.ndarray:
        """[distinct, ·]: the places where most of a walk ends, other than its seeds."""
        table = np.full((ends.shape[0], _FROM_EACH_WALK), -1)
        for n, row in enumerate(table):
            span = slice(*ends.indptr[n : n + 2])
            seeds = self.seeds.indices[slice(*self.seeds.indptr[n : n + 2])]
            of_seeds, place_of[seeds] = place_of[seeds], -1
            places = place_of[ends.indices[span]]
            place_of[seeds] = of_seeds
            places, weights = places[places >= 0], -ends.data[span][places >= 0]
            best = np.argpartition(weights, len(row))[: len(row)] if len(places) > len(row) else ...
            row[: len(places)] = places[best][np.argsort(weights[best], kind="stable")]
        return table

    def walked_to(self, candidates: np.ndarray) -> Columns:
        yield "size", np.diff(self.seeds.indptr)[self.rows, None]
        for name, (ends, groups) in self.walks.items():
            yield (
                name,
                _look_up(ends, self.rows, candidates if groups is None else groups[candidates]),
            )

    def average(self, table: np.ndarray) -> np.ndarray:
        """[n, columns]: the mean row of each query's seeds."""
        used = np.unique(self.mean.indices)
        flat = table[used].reshape(len(used), table[0].size).astype(np.float32)
        return (self.mean[:, used] @ flat)[self.rows]


class Inquiry:
    def __init__(self, model: Model, users: np.ndarray, context: np.ndarray) -> None:
        assert model.evidence, "Only a model with a ranker is asked for evidence."
        self._model, self._users, self._blocks = model, users, model.card.blocks
        self._evidence = evidence = model.evidence
        # Each distinct user and context is walked from once.
        askers, user_rows = np.unique(users, return_inverse=True)
        contexts, context_rows = np.unique(context, axis=0, return_inverse=True)
        self._sides = {
            "user": _Side(evidence, evidence.history[askers], user_rows),
            "given": _Side(evidence, one_hot(contexts, len(evidence.groups)), context_rows),
        }

    def neighbours(self, candidates: np.ndarray) -> np.ndarray:
        """Places [n, ·] in the candidates that short walks reach, nearest first; −1 for none."""
        place_of = np.full(len(self._evidence.groups), -1)
        place_of[candidates] = np.arange(len(candidates))
        place_of[NOBODY] = -1
        found = [
            side.nearest(ends, place_of)[side.rows]
            for side in self._sides.values()
            if side.seeds.nnz
            for ends in side.leads()
        ]
        if not found:
            return np.empty((len(self._users), 0), int)
        return np.stack(found, axis=2).reshape(len(self._users), -1)

    def features(
        self, candidates: np.ndarray, scores: np.ndarray, task: str
    ) -> dict[str, np.ndarray]:
        """Named columns [n, m] for each query's own candidates, given their first scores."""
        known, factors = self._evidence, self._model.factors
        facts, vectors = known.facts[candidates], factors.items[candidates]
        diffusion = known.item_diffusion[candidates].astype(np.float32)
        lengths = np.einsum("nmvd,nmvd->nmv", diffusion, diffusion)
        columns = {name: facts[..., n] for n, name in enumerate(FACTS)}
        columns["score"] = np.nan_to_num(scores, neginf=0)
        tastes = factors.users[self._users]
        for name, block in self._blocks.items():
            columns[f"taste_{name}"] = _dots(tastes[:, block], vectors[..., block])
        for name in _SIDES[task]:
            side = self._sides[name]
            if name == "user":
                origin = known.user_diffusion[self._users].astype(np.float32)
            else:
                origin = side.average(known.item_diffusion).reshape(diffusion[:, 0].shape)
            found = chain(
                side.walked_to(candidates),
                self._distances(side, facts),
                _cosines(side.average(factors.items), vectors, self._blocks),
                _diffused(origin, diffusion, lengths),
            )
            columns |= {f"{name}_{column}": values for column, values in found}
        return columns

    def _distances(self, side: _Side, facts: np.ndarray) -> Columns:
        places = [FACTS.index(name) for name in _COMPARED]
        table, known = self._evidence.known_facts
        with np.errstate(invalid="ignore"):
            usual = side.average(table)[:, places] / side.average(known)[:, places]
        for n, name in enumerate(_COMPARED):
            gap = facts[..., places[n]] - usual[:, n, None]
            yield f"{name}_gap", gap
            yield f"{name}_distance", np.abs(gap)


def _look_up(matrix: Matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """matrix[rows[n], columns[n, m]], by whichever way is quicker for its density."""
    height, width = matrix.shape
    if matrix.nnz * 50 > height * width:
        return matrix.toarray()[rows[:, None], columns]
    matrix.sort_indices()
    stored = np.repeat(np.arange(height), np.diff(matrix.indptr)) * width + matrix.indices
    wanted = rows[:, None] * width + columns % width
    places = np.searchsorted(stored, wanted)
    return np.append(matrix.data, np.float32(0))[places] * (
        np.append(stored, NOBODY)[places] == wanted
    )


def _dots(queries: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    return (candidates @ queries[..., None])[..., 0]


def _cosines(mean: np.ndarray, vectors: np.ndarray, blocks: dict[str, slice]) -> Columns:
    """Between the seeds' mean [n, d] and the candidates [n, m, d], in each learned modality."""
    for name, block in blocks.items():
        a, b = mean[:, block], vectors[..., block]
        norms = np.sqrt(np.einsum("nd,nd->n", a, a)[:, None] * np.einsum("nmd,nmd->nm", b, b))
        yield f"like_{name}", _dots(a, b) / (norms + 1e-12)


def _diffused(origin: np.ndarray, candidates: np.ndarray, lengths: np.ndarray) -> Columns:
    """Cosines of [n, views, d] with [n, m, views, d]; NaN for a node that has no links."""
    dots = np.einsum("nvd,nmvd->nmv", origin, candidates)
    norms = np.einsum("nvd,nvd->nv", origin, origin)[:, None] * lengths
    with np.errstate(invalid="ignore"):
        cosines = dots / np.sqrt(norms)
    for view in range(cosines.shape[2]):
        yield f"diffusion_{view}", cosines[..., view]
