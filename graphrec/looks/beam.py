"""A beam search that fills a look's slots one after another. It sees only numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphrec.looks.scoring import BLANK

_WIDTH = 12


class Step(NamedTuple):
    options: np.ndarray
    loss_if_empty: float  # Infinite for a slot that must be filled.


def fill(
    start: np.ndarray,
    steps: Sequence[Step],
    gains: np.ndarray,
    links: np.ndarray,
    costs: np.ndarray,
    limits: np.ndarray,
) -> np.ndarray:
    """The looks [·, start + steps] with the highest sum of `gains` and of `links` between pieces.

    A link of −inf forbids a pair. A look's `costs` [pieces, limits] stay within the `limits`.
    Each table ends in a row of zeros, for BLANK.
    """
    looks, values = start[None], np.zeros(1, np.float32)
    beside, left = (links[start].sum(0) + gains)[None], (limits - costs[start].sum(0))[None]
    for n, step in enumerate(steps):
        options = np.append(step.options, BLANK)
        totals = values[:, None] + beside[:, options]
        totals[:, BLANK] -= step.loss_if_empty
        after = left[:, None] - costs[options]
        prospects = totals - _shortfall(after, steps[n + 1 :], costs) if len(limits) else totals
        best = np.argsort(-prospects, axis=None, kind="stable")[:_WIDTH]
        rows, columns = np.divmod(best[prospects.flat[best] > -np.inf], len(options))
        looks = np.concatenate([looks[rows], options[columns, None]], axis=1)
        values, left = totals[rows, columns], after[rows, columns]
        beside = beside[rows] + links[options[columns]]
    return looks


def _shortfall(left: np.ndarray, later: Sequence[Step], costs: np.ndarray) -> np.ndarray:
    """The loss from those later steps that what is `left` [..., limits] cannot pay for."""
    later = [step for step in later if len(step.options)]
    cheapest = [np.zeros(costs.shape[1]), *(costs[step.options].min(0) for step in later)]
    paid = (left[..., None, :] >= np.cumsum(cheapest, axis=0)).all(-1).sum(-1)
    losses = [np.inf, *(step.loss_if_empty for step in later), 0]
    return np.cumsum(losses[::-1])[::-1][paid]
