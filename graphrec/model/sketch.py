"""Short vectors that score a large catalogue nearly as the long ones do, to draw up a shortlist.

One query's product with the catalogue is bound by reading memory, so it costs as much as the
vectors are long. The shortlist is then scored exactly.
"""

from dataclasses import dataclass

import numpy as np

from graphrec.model.factors import Factors

WIDTH = 80
_LARGE = 2**22  # Fewer numbers than this are read from the processor's cache anyway.
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Sketch:
    """q·v ≈ (q @ of_queries)·(v @ of_items)"""

    of_queries: np.ndarray  # [d, WIDTH]
    of_items: np.ndarray  # [d, WIDTH]

    @classmethod
    def fitted(cls, factors: Factors, uses: np.ndarray) -> "Sketch | None":
        """The closest in the least squares, over users, given items and the items in use."""
        if factors.items.size < _LARGE or factors.items.shape[1] < 2 * WIDTH:
            return None
        if factors.set_values.size:  # That term is no inner product.
            return None
        items = _moments(factors.items[uses > 0])
        given = items * np.outer(factors.fit_weights, factors.fit_weights)
        queries = sum(m / (np.trace(m) or 1) for m in (_moments(factors.users), given))
        values, axes = np.linalg.eigh(queries)
        roots = np.sqrt(np.maximum(values, 1e-6 * values[-1]))
        kept = np.linalg.eigh((axes * roots).T @ items @ (axes * roots)).eigenvectors[:, -WIDTH:]
        return cls(*((axes * roots**power @ kept).astype(np.float32) for power in (-1, 1)))


def _moments(rows: np.ndarray) -> np.ndarray:
    sample = rows[:: len(rows) // _MOST_ROWS + 1].astype(float)
    return sample.T @ sample
