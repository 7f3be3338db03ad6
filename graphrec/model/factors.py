"""The neural score, factorised into one vector per query and one per candidate.

    p(m, i, j) = μ·s(i, j) + (1 − μ)·c(m, j) + the graph branch's term

Training, evaluation and serving all score through this class, so all but `score_all` takes torch
tensors as well as NumPy arrays. Each table ends in a row of zeros: the index NOBODY picks it for no
user, an unknown item, or an empty place in a context. Outfits may follow the items as candidates.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from graphrec.domain import SLOTS

NOBODY = -1
MAX_CONTEXT = 8  # Of the pieces of a look, or the clicks of a visit, that a row learns from.
OUTFIT = len(SLOTS)  # The slot of a candidate that is a whole outfit.
_FEW_QUERIES = 16

Array = Any  # numpy.ndarray or torch.Tensor


@dataclass(frozen=True)
class Queries:
    vectors: Array  # [n, d]
    users: Array  # [n]
    set_attention: Array  # [n, views]: Σ a over the given items, before the softmax divides.
    set_total: Array  # [n, views]: Σ a·b over them.

    def __getitem__(self, rows: Array) -> "Queries":
        return Queries(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Factors:
    items: Array  # [candidates + 1, d]: z of each modality, then the id vector v.
    item_bias: Array  # [candidates + 1]: (1 − μ)·b_j
    users: Array  # [users + 1, d]: (1 − μ) times η·ξ of each modality, then u.
    user_bias: Array  # [users + 1]: (1 − μ)·b_m
    fit_weights: Array  # [d]: μ·λ of each column's modality.
    slots: Array  # [candidates + 1]
    slot_weights: Array  # [given slot, wanted slot]: a given item's say in the mean.
    # GRCN's compatibility of a set, Σ_r a_r·b_r. Other models have no views.
    set_attention: Array  # [candidates + 1, views]: exp of the logits of A.
    set_values: Array  # [candidates + 1, views]: B

    @classmethod
    def plain(cls, items: Array, users: Array, slots: Array, fit: float) -> "Factors":
        """Of NumPy vectors alone: p = u_m·v_j + fit·v_i·v_j. Each table has its last row."""
        return cls(
            items=items,
            item_bias=np.zeros(len(items), np.float32),
            users=users,
            user_bias=np.zeros(len(users), np.float32),
            fit_weights=np.full(items.shape[1], fit, np.float32),
            slots=slots,
            slot_weights=np.ones((OUTFIT + 1, OUTFIT + 1), np.float32),
            set_attention=items[:, :0],
            set_values=items[:, :0],
        )

    def queries(self, users: Array, context: Array, wanted: Array) -> Queries:
        """From users [n], their given items [n, c] and the slot that each wants [n]."""
        say = self.slot_weights[self.slots[context], wanted[:, None]] * (context != NOBODY)
        share = say / (say.sum(1)[:, None] + 1e-12)
        given = (self.items[context] * share[:, :, None]).sum(1)
        attention = self.set_attention[context]
        totals = attention.sum(1), (attention * self.set_values[context]).sum(1)
        return Queries(given * self.fit_weights + self.users[users], users, *totals)

    def score_pairs(self, queries: Queries, candidates: Array) -> Array:
        """p [n] of each query for its own candidate [n]."""
        dots = (queries.vectors * self.items[candidates]).sum(1)
        return dots + self._other_terms(queries, candidates[:, None])[:, 0]

    def score_own(self, queries: Queries, candidates: Array) -> Array:
        """p [n, m] of each query for its own candidates [n, m]."""
        dots = (self.items[candidates] @ queries.vectors[:, :, None])[:, :, 0]
        return dots + self._other_terms(queries, candidates)

    def score_all(self, queries: Queries, candidates: Array) -> Array:
        """p [n, k] of each query for every candidate [k]."""
        scores = products(queries.vectors, self.items, candidates)
        scores += self._other_terms(queries, candidates[None])
        return scores

    def _other_terms(self, queries: Queries, candidates: Array) -> Array:
        users = queries.users[:, None]
        terms = self.item_bias[candidates] * (users != NOBODY)
        terms += self.user_bias[users]
        for view in range(self.set_values.shape[1]):
            given, total = queries.set_attention[:, view, None], queries.set_total[:, view, None]
            a, b = self.set_attention[candidates, view], self.set_values[candidates, view]
            terms = terms + (given > 0) * (total + a * b) / (given + a + 1e-12)
        return terms


def products(queries: Array, table: Array, rows: Array) -> Array:
    """[n, rows]. For a few queries, it costs more to copy rows out than to score the others too."""
    if len(queries) <= _FEW_QUERIES and len(table) < 2 * len(rows):
        return np.take(queries @ table.T, rows, axis=1)
    return queries @ table[rows].T
