"""Trained networks as parts of one model, whose score is the weighted sum of theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from graphrec.model.factors import Factors


@dataclass(frozen=True)
class Part:
    name: str
    factors: Factors  # Of NumPy arrays.
    widths: dict[str, int]
    epochs: int
    share: float = 1.0
    notes: tuple[str, ...] = ()
    curves: dict[str, list[float]] = field(default_factory=dict)
    towers: dict[str, np.ndarray] = field(default_factory=dict)
    state: dict[str, np.ndarray] = field(default_factory=dict)  # Its trainer's, to go on from.


def blended(parts: Sequence[Part]) -> Factors:
    """The given items' mean is weighted as in the first part."""

    def tables(name: str, weighted: bool = True) -> list[np.ndarray]:
        return [getattr(p.factors, name) * np.float32(p.share if weighted else 1) for p in parts]

    return Factors(
        items=np.hstack(tables("items", weighted=False)),
        item_bias=np.sum(tables("item_bias"), axis=0),
        users=np.hstack(tables("users")),
        user_bias=np.sum(tables("user_bias"), axis=0),
        fit_weights=np.hstack(tables("fit_weights")),
        slots=parts[0].factors.slots,
        slot_weights=parts[0].factors.slot_weights,
        set_attention=np.hstack(tables("set_attention", weighted=False)),
        set_values=np.hstack(tables("set_values")),
    )
