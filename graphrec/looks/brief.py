"""What a look must and must not be, for one request."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Brief:
    """Each column is by place on the shelf."""

    given: np.ndarray  # Places.
    allowed: np.ndarray  # Marks the pieces that may be added.
    wanted: list[np.ndarray]  # A look holds a piece that each of these marks.
    appeal: np.ndarray  # What each piece adds by itself: taste, popularity and rules.
    costs: np.ndarray  # [places, limits]: what each takes of the budget, and of the one to buy.
    limits: np.ndarray

    def left_after(self, pieces: np.ndarray) -> np.ndarray:
        return self.limits - self.costs[pieces].sum(0)

    def affordable(self, pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Marks those of the places that could join the pieces."""
        return (self.costs[places] <= self.left_after(pieces)).all(1)

    def lacking(self, pieces: np.ndarray) -> list[np.ndarray]:
        return [marks for marks in self.wanted if not marks[pieces].any()]
