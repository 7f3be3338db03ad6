"""What a model file says of itself."""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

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

    @property
    def blocks(self) -> dict[str, slice]:
        ends = accumulate(self.widths.values())
        return {
            name: slice(end - self.widths[name], end)
            for name, end in zip(self.widths, ends, strict=True)
        }
