"""The scorer, factorised into one vector per query and one per candidate.

    p(m, i, j) = μ·s(i, j) + (1 − μ)·c(m, j)

Training, evaluation and serving all score through this class, so it uses only what NumPy arrays
and torch tensors share. Each table ends in a row of zeros: the index NOBODY picks it for no user,
an unknown item, or an empty place in a context.
"""

from dataclasses import dataclass
from typing import Any

NOBODY = -1

Array = Any  # numpy.ndarray or torch.Tensor


@dataclass(frozen=True)
class Factors:
    items: Array  # [items + 1, d]: z of each modality, then the id vector v.
    item_bias: Array  # [items + 1]: (1 − μ)·b_j
    users: Array  # [users + 1, d]: (1 − μ) times η·ξ of each modality, then u.
    user_bias: Array  # [users + 1]: (1 − μ)·b_m
    fit_weights: Array  # [d]: μ·λ of each column's modality.
    slots: Array  # [items + 1]
    slot_weights: Array  # [given slot, wanted slot]: a given item's say in the mean.

    def queries(self, users: Array, context: Array, wanted: Array) -> Array:
        """Users [n], their given items [n, c] and the slot each wants [n], to vectors [n, d]."""
        say = self.slot_weights[self.slots[context], wanted[:, None]] * (context != NOBODY)
        share = say / (say.sum(1)[:, None] + 1e-12)
        return (self.items[context] * share[:, :, None]).sum(1) * self.fit_weights + self.users[
            users
        ]

    def score_pairs(self, queries: Array, users: Array, candidates: Array) -> Array:
        """p of each query [n, d] for its own candidate [n]."""
        biases = self.user_bias[users] + self.item_bias[candidates] * (users != NOBODY)
        return (queries * self.items[candidates]).sum(1) + biases

    def score_all(self, queries: Array, users: Array, candidates: Array) -> Array:
        """p [n, k] of each query [n, d] for every candidate [k]."""
        biases = (
            self.user_bias[users][:, None] + self.item_bias[candidates] * (users != NOBODY)[:, None]
        )
        return queries @ self.items[candidates].T + biases
