"""The evidence ranker: boosted trees that correct the scorer, from what the graph knows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import xgboost


class Features(NamedTuple):
    names: tuple[str, ...]
    table: np.ndarray  # [n, m, names]


@dataclass(frozen=True)
class Ranker:
    trees: np.ndarray  # XGBoost's own bytes.
    inputs: list[str]  # The names of its features.
    scale: float  # The trees add log odds, and so much of those is one point of the score.

    def correction(self, features: Features) -> np.ndarray:
        """What is added to the scores [n, m]."""
        column_of = {name: column for column, name in enumerate(features.names)}
        table = features.table.take([column_of[name] for name in self.inputs], axis=2)
        margins = self._booster.inplace_predict(
            table.reshape(-1, len(self.inputs)), predict_type="margin", validate_features=False
        )
        return margins.reshape(table.shape[:2]) / np.float32(self.scale)

    @cached_property
    def _booster(self) -> "xgboost.Booster":
        import xgboost

        return xgboost.Booster(model_file=bytearray(self.trees))
