"""How alike the model finds two items: the mean of their cosines in its modalities."""

from functools import cached_property

import numpy as np

from graphrec.model.model import Model


class Likeness:
    def __init__(self, model: Model) -> None:
        self._vectors, self._blocks = model.factors.items, list(model.card.blocks.values())

    def of(self, items: np.ndarray, others: np.ndarray | slice = slice(None)) -> np.ndarray:
        """[items, others], both by the model's rows. A modality that one lacks counts as 0."""
        scales, vectors = self._scales, self._vectors[others]
        total = np.zeros((len(items), len(vectors)), np.float32)
        for n, block in enumerate(self._blocks):
            units = self._vectors[items, block] * scales[n, items, None]
            total += (units @ vectors[:, block].T) * scales[n, others]
        return total / np.maximum(1, (scales[:, items] > 0).sum(0, dtype=np.float32))[:, None]

    @cached_property
    def _scales(self) -> np.ndarray:
        """[modalities, rows]: one over each length, or 0."""
        parts = (self._vectors[:, block] for block in self._blocks)
        lengths = np.sqrt([np.einsum("nd,nd->n", part, part) for part in parts])
        lengths = lengths.reshape(len(self._blocks), len(self._vectors))
        return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-9)
