"""The metrics, each giving one value per row so that intervals can be drawn. Ties count half."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_RESAMPLES = 500


@dataclass(frozen=True)
class Figure:
    """A mean, with its 95% interval."""

    value: float
    low: float
    high: float


def losses(true: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """[n, k]: 1 where a negative outscores its row's true candidate [n], and ½ for a tie."""
    return (negatives > true[:, None]) + np.float32(0.5) * (negatives == true[:, None])


def auc(true: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    return 1 - losses(true, negatives).mean(1)


def reciprocal_rank(true: np.ndarray, negatives: np.ndarray, cutoff: float = np.inf) -> np.ndarray:
    """MRR, or MRR@cutoff: a rank beyond the cutoff counts as 0."""
    ranks = 1 + losses(true, negatives).sum(1)
    return (ranks <= cutoff) / ranks


def first_place(true: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """Fill in the blank: the chance of picking the true candidate, drawing lots among ties."""
    ties = (negatives == true[:, None]).sum(1)
    return (negatives <= true[:, None]).all(1) / (1 + ties)


def top_k(hits: np.ndarray, relevant: np.ndarray) -> dict[str, np.ndarray]:
    """`hits` [n, k] marks the right answers in each list; `relevant` [n] is how many exist."""
    k = hits.shape[1]
    gains = 1 / np.log2(np.arange(k) + 2)
    ideal = np.cumsum(gains)[np.minimum(relevant, k) - 1]
    found = hits.sum(1)
    return {
        f"hr@{k}": (found > 0).astype(float),
        f"recall@{k}": found / relevant,
        f"precision@{k}": found / k,
        f"ndcg@{k}": hits @ gains / ideal,
    }


def summarize(columns: Sequence[np.ndarray], users: np.ndarray) -> list[Figure]:
    """Each column's mean over rows, with an interval by bootstrap over the rows' users."""
    users = np.unique(users, return_inverse=True)[1]
    rows = np.bincount(users)
    sums = np.stack([np.bincount(users, column) for column in columns])
    random, means = np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        times = np.bincount(random.integers(len(rows), size=len(rows)), minlength=len(rows))
        means.append(sums @ times / (rows @ times))
    table = np.stack([sums.sum(1) / rows.sum(), *np.quantile(means, [0.025, 0.975], axis=0)], 1)
    return [Figure(*row) for row in table.tolist()]
