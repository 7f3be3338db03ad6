"""The visit model: candidate j scores  v_j · Σ_i softmax_i(v_jᵀ W h_i)·h_i  over the clicks i.

A click's h is its own vector, plus one step over the items that follow it in all visits, plus one
over its neighbours in this visit. Like `Factors`, it serves NumPy arrays and torch tensors alike.
"""

from dataclasses import dataclass

import numpy as np

from graphrec.model.factors import NOBODY, Array

_SHARPEST = 20.0  # Attention logits are kept within this, so that their exp is finite.


@dataclass(frozen=True)
class VisitFactors:
    items: Array  # [candidates + 1, d]: v
    followed: Array  # [candidates + 1, d]: the mean v of what follows an item.
    attention: Array  # [d, d]: W

    def score(self, clicks: Array, candidates: Array) -> Array:
        """[n, m] from clicks [n, c], for shared candidates [m] or each visit's own [n, m]."""
        clicked = (clicks != NOBODY)[:, :, None]
        own = self.items[clicks]
        h = own + self.followed[clicks]
        h[:, 1:] += own[:, :-1] / 2
        h[:, :-1] += own[:, 1:] / 2
        v = self.items[candidates].swapaxes(-1, -2)
        weights = np.e ** (h @ self.attention @ v).clip(-_SHARPEST, _SHARPEST) * clicked
        return (weights * (h @ v)).sum(1) / (weights.sum(1) + 1e-30)
