"""What users have done as of this moment, and their taste from it with no retraining.

    u now = u trained + T(history now) − T(history then) − ½·T(dislikes)

T is a linear map from the direction of a history's summed item vectors to a user's vector,
fitted to the trained users. A new user starts from the average one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphrec.model.evidence import Matrix
from graphrec.model.factors import NOBODY, Factors

# How much each kind of choice says of a taste. A piece that was worn counts as bought.
STRENGTHS = {"purchased": 1.0, "liked": 0.6, "carted": 0.6, "viewed": 0.3}
_AVERSION = 0.5
_RIDGE = 0.01
_FEWEST_FITTED, _MOST_FITTED = 20, 20_000


class Activity(NamedTuple):
    """One user's items, by id. Each list has an item once, and the newest last."""

    bought: Sequence[str] = ()
    liked: Sequence[str] = ()  # Or put in the cart.
    viewed: Sequence[str] = ()
    disliked: Sequence[str] = ()
    returned: bool = False  # Erased, and back: what a model learned under this id is not theirs.

    def strengths(self) -> dict[str, float]:
        """Of each item's strongest sign of liking."""
        kinds = {"viewed": self.viewed, "liked": self.liked, "purchased": self.bought}
        return {item: STRENGTHS[kind] for kind, items in kinds.items() for item in items}


@dataclass(frozen=True)
class TasteMap:
    weights: np.ndarray  # [d, d]
    average: np.ndarray  # [d]: the vector of a user of whom nothing is known.
    blocks: np.ndarray  # [d, modalities]: marks each modality's columns.

    @classmethod
    def fitted(cls, history: Matrix, factors: Factors, blocks: np.ndarray) -> "TasteMap":
        """With no users to learn from, a user likes what is like their choices."""
        items, users = factors.items, factors.users
        active = np.flatnonzero(np.diff(history.indptr))
        if len(active) < _FEWEST_FITTED:
            return cls(np.diag(blocks.sum(1)), users[NOBODY], blocks)
        active = active[:: len(active) // _MOST_FITTED + 1]
        inputs = np.pad(_directions(history[active] @ items, blocks), ((0, 0), (0, 1)))
        inputs[:, -1] = 1
        gram = inputs.T.astype(float) @ inputs
        gram += np.eye(len(gram)) * (_RIDGE * np.trace(gram) / len(gram) + 1e-3)
        solved = np.linalg.solve(gram, inputs.T @ users[active]).astype(np.float32)
        return cls(solved[:-1], solved[-1], blocks)

    def shift(self, items: np.ndarray, then: Matrix, now: Matrix, disliked: Matrix) -> np.ndarray:
        """[n, d]: how far each user's vector moves."""
        before, after, away = (_directions(m @ items, self.blocks) for m in (then, now, disliked))
        return (after - before - np.float32(_AVERSION) * away) @ self.weights


def _directions(sums: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """Unit length in each modality, so that a long history weighs as much as a short one."""
    return sums / (np.sqrt(np.square(sums) @ blocks @ blocks.T) + np.float32(1e-12))
