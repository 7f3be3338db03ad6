"""What a model file says of itself."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from graphrec.tensorfile import TensorFormat

MODEL_FILE = TensorFormat("model", version=1)


@dataclass(frozen=True)
class Card:
    """What a model is, and how it did."""

    preset: str
    config: dict[str, Any]
    signals: list[str]  # What it learned from: photos, text, attributes, outfits, users, ...
    widths: dict[str, int]  # Each modality's columns in the factors.
    epochs: dict[str, int]  # By network: the scorer, the graph branch.
    shares: dict[str, float]  # Each network's weight in the score.
    validation: dict[str, dict[str, float]]  # By task, from before any refit.
    device: str
    trained_at: str
    notes: list[str]
    curves: dict[str, list[float]] = field(default_factory=dict)  # Validation AUC by epoch.
    newest_row: float | None = None  # The time of the last row learned from, in epoch seconds.
    # The paired gain in AUC over its `rival`, with `low` and `high`, from before any refit.
    comparison: dict[str, Any] = field(default_factory=dict)
    started_from: int | None = None  # Of a warm retrain: the version that it went on from.

    @property
    def learned(self) -> bool:
        """From outfits or shoppers, and not just from how alike the items are."""
        return not {"outfits", "orders", "users"}.isdisjoint(self.signals)

    @property
    def clearly_worse(self) -> bool:
        return self.comparison.get("high", 0) < 0

    @property
    def aucs(self) -> dict[str, float]:
        """The networks' on validation rows. Some tasks have figures only for their ranker."""
        return {task: of["auc"] for task, of in self.validation.items() if "auc" in of}

    @cached_property
    def block_marks(self) -> np.ndarray:
        """[d, modalities]: marks each modality's columns."""
        return np.eye(len(self.widths), dtype=np.float32).repeat(list(self.widths.values()), 0)

    @property
    def blocks(self) -> dict[str, slice]:
        ends = accumulate(self.widths.values())
        return {
            name: slice(end - self.widths[name], end)
            for name, end in zip(self.widths, ends, strict=True)
        }
