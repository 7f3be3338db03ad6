"""The evidence ranker: boosted trees that correct the scorer, from what the graph knows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import xgboost


@dataclass(frozen=True)
class Ranker:
    trees: np.ndarray  # XGBoost's own bytes.
    inputs: list[str]  # The names of its features.
    scale: float  # The trees add log odds, and so much of those is one point of the score.

    def correction(self, features: dict[str, np.ndarray]) -> np.ndarray:
        """Named features [n, m], to what is added to the scores [n, m]."""
        shape = features["score"].shape
        margins = self._booster.inplace_predict(
            as_table(features, self.inputs), predict_type="margin"
        )
        return margins.reshape(shape) / np.float32(self.scale)

    @cached_property
    def _booster(self) -> "xgboost.Booster":
        import xgboost

        return xgboost.Booster(model_file=bytearray(self.trees))


def as_table(features: dict[str, np.ndarray], names: list[str]) -> np.ndarray:
    """[n·m, names]"""
    table = np.empty((len(names), *features["score"].shape), np.float32)
    for column, name in zip(table, names, strict=True):
        column[:] = features[name]
    return np.ascontiguousarray(table.reshape(len(names), -1).T)
