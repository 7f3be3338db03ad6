"""What `graphrec train --set key=value` can change, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphrec.errors import InputError
from graphrec.options import override, require_range


@dataclass(frozen=True)
class TrainConfig:
    seed: int = 0

    mu: float = 0.3  # μ: the share of fit in the score; the rest is personal taste.
    lambda_visual: float = 0.3  # λ: each modality's share of fit. Those in use are scaled to sum 1.
    lambda_text: float = 0.3
    lambda_attribute: float = 0.2
    lambda_id: float = 0.2  # Fit between the items' own id vectors.
    eta_visual: float = 1.0  # η: each modality's weight in personal taste.
    eta_text: float = 1.0
    eta_attribute: float = 1.0
    dimensions: int = 64  # Of each modality's z.
    factors: int = 64  # Of the id vectors u and v.
    dropout: float = 0.1

    loss: str = "bpr"
    negatives: int = 256  # Drawn for each wanted slot in a step, and shared by its rows.
    popularity_power: float = 1.0  # Negatives are drawn ∝ uses ** this; at 1, fit is free of it.
    id_dropout: float = 0.0  # Items that train without their id vector, as a new item must score.
    query_dropout: float = 0.0  # Rows that train without their user, and as many without context.
    batch_size: int = 1024
    learning_rate: float = 0.002
    id_learning_rate: float = 0.02  # For the tables with a row per user or item.
    regularization: float = 0.001  # λreg
    id_regularization: float = 0.01

    epochs: int = 40  # At most.
    patience: int = 3  # Epochs without a better validation figure before training stops.
    prior: bool = True  # Add popularity to lists, with a weight chosen on validation rows.
    refit: bool = True  # Train again on the validation rows too, for the best number of epochs.

    def __post_init__(self) -> None:
        require_range(self, 0, 1, keys="mu popularity_power")
        require_range(self, 0, 0.9, keys="dropout id_dropout")
        require_range(self, 0, 0.5, keys="query_dropout")
        require_range(self, 0, 2**32, keys="seed")
        require_range(self, 1, 4096, keys="dimensions factors")
        require_range(self, 1, 2**20, keys="negatives batch_size epochs patience")
        require_range(self, 0, keys="lambda_visual lambda_text lambda_attribute lambda_id")
        require_range(self, 0, keys="eta_visual eta_text eta_attribute")
        require_range(self, 0, keys="learning_rate id_learning_rate")
        require_range(self, 0, keys="regularization id_regularization")
        if self.loss not in ("bpr", "softmax"):
            raise InputError(f"loss must be bpr or softmax, not {self.loss!r}.")


PRESETS = {
    "default": TrainConfig(),
    "llm-pai-bpr": TrainConfig(
        mu=0.3,
        lambda_visual=0.3,
        lambda_text=0.5,
        lambda_attribute=0.2,
        lambda_id=0.0,
        dimensions=512,
        factors=512,
        loss="bpr",
        popularity_power=0.0,
        id_dropout=0.0,
        query_dropout=0.0,
        batch_size=256,
        learning_rate=0.001,
        id_learning_rate=0.001,
        regularization=0.001,
        id_regularization=0.001,
        prior=False,
        refit=False,
    ),
}


def make_config(preset: str, changes: Mapping[str, object]) -> TrainConfig:
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    return override(PRESETS[preset], changes, "--set")
