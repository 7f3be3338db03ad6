"""What the graph knew when a model was trained, frozen as arrays.

Like the factors, each table ends in an empty row, for NOBODY.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sparse

from graphrec.model.factors import NOBODY

Matrix: TypeAlias = sparse.csr_array

GROUPINGS = ("product", "title", "category", "color", "color_family", "pattern", "audience")
FACTS = ("slot", "price", "listed_at", "uses", "today", "this_week", "this_month", "age", "rest")
DIFFUSION_LENGTH = 250  # Unit vectors are scaled by this to fit 8 bits.


@dataclass(frozen=True)
class Evidence:
    together: Matrix  # [candidates + 1, same]: in how many looks two items are; outfits' pieces.
    groups: np.ndarray  # [candidates + 1, GROUPINGS]: equal numbers for one product, one color...
    facts: np.ndarray  # [candidates + 1, FACTS], NaN where unknown.
    diffusion: np.ndarray  # [candidates + 1, views, d]: of one length, or zero.

    @cached_property
    def known_facts(self) -> np.ndarray:
        """[candidates + 1, 2, FACTS]: the facts with 0 for NaN, and which of them are known."""
        return np.stack([np.nan_to_num(self.facts), ~np.isnan(self.facts)], 1, dtype=np.float32)

    @cached_property
    def linked(self) -> np.ndarray:
        return np.count_nonzero(self.diffusion[:, 0], axis=1) > 0


def row_of(matrix: Matrix, row: int) -> tuple[np.ndarray, np.ndarray]:
    """Its columns and their values, far sooner than by indexing."""
    span = slice(*matrix.indptr[row % matrix.shape[0] :][:2])
    return matrix.indices[span], matrix.data[span]


def of_rows(rows: Sequence[tuple[Any, Any]], width: int) -> Matrix:
    """From each row's columns and their values."""
    columns, values = zip(*rows, strict=True)
    starts = np.array([0, *accumulate(map(len, columns))], np.int32)
    data = np.concatenate(values, dtype=np.float32, casting="unsafe")
    indices = np.concatenate(columns, dtype=np.int32, casting="unsafe")
    return Matrix((data, indices, starts), shape=(len(rows), width))


def one_hot(members: np.ndarray, width: int) -> Matrix:
    """Rows [n, c] of numbers, padded with NOBODY, to counts [n, width]."""
    rows, columns = np.nonzero(members != NOBODY)
    return counts(rows, members[rows, columns], (len(members), width))


def counts(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], weights: Any = 1
) -> Matrix:
    entries = np.broadcast_to(np.float32(weights), len(rows))
    return Matrix((entries, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def shares(matrix: Matrix) -> Matrix:
    """Each row over its sum."""
    return (_inverse(matrix.sum(1), 1.0) @ matrix).tocsr()


def balanced(matrix: Matrix, power: float = 0.5) -> Matrix:
    """D^-power · A · D^-power, so that what is linked to everything counts for less."""
    scaled = _inverse(matrix.sum(1), power) @ matrix @ _inverse(matrix.sum(0), power)
    # Shares of the whole, which do not shrink as the data grows.
    return (scaled * np.float32(matrix.sum() ** (2 * power - 1))).tocsr()


def strongest(matrix: Matrix, k: int) -> Matrix:
    """Each row's k largest entries."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((-matrix.data, rows))
    kept = order[np.arange(len(order)) - matrix.indptr[rows] < k]
    return counts(rows[kept], matrix.indices[kept], matrix.shape, matrix.data[kept])


def _inverse(totals: np.ndarray, power: float) -> sparse.dia_array:
    return sparse.diags_array(np.where(totals > 0, totals, np.inf).astype(np.float32) ** -power)
