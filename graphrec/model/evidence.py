"""What the graph knew when a model was trained, frozen as arrays.

Like the factors, each table ends in an empty row, for NOBODY.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sparse

from graphrec.model.factors import NOBODY

Matrix: TypeAlias = sparse.csr_array

GROUPINGS = ("product", "title", "category", "color", "color_family", "pattern", "audience")
FACTS = ("slot", "price", "listed_at", "uses", "today", "this_week", "this_month", "age", "rest")
_NEIGHBOURS = 50  # A walk of two steps follows only each candidate's strongest links.
_SPARSE = ("history", "together")


@dataclass(frozen=True)
class Evidence:
    history: Matrix  # [users + 1, candidates + 1]: how much each user chose each candidate.
    together: Matrix  # [candidates + 1, same]: in how many looks two items are; outfits' pieces.
    groups: np.ndarray  # [candidates + 1, GROUPINGS]: equal numbers for one product, one color...
    facts: np.ndarray  # [candidates + 1, FACTS], NaN where unknown.
    user_diffusion: np.ndarray  # [users + 1, views, d]: unit vectors, in 8 bits.
    item_diffusion: np.ndarray  # [candidates + 1, views, d]

    @cached_property
    def to_wearers(self) -> Matrix:
        return balanced(self.history).T.tocsr()

    @cached_property
    def to_choices(self) -> Matrix:
        return shares(self.history)

    @cached_property
    def to_partners(self) -> Matrix:
        return strongest(balanced(self.together), _NEIGHBOURS)

    @cached_property
    def to_groups(self) -> dict[str, tuple[np.ndarray, Matrix, Matrix]]:
        """For each grouping in use: each candidate's group, membership, and the groups' links."""
        found = {}
        for name, group in zip(GROUPINGS, self.groups.T, strict=True):
            if group.max() > 0:
                members = one_hot(group[:, None], group.max() + 2)
                found[name] = group, members, balanced(members.T @ self.together @ members, 1.0)
        return found

    @cached_property
    def known_facts(self) -> tuple[np.ndarray, np.ndarray]:
        """The facts with 0 for NaN, and which of them are known."""
        return np.nan_to_num(self.facts), ~np.isnan(self.facts)

    def arrays(self) -> dict[str, np.ndarray]:
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in _SPARSE:
            matrix = found.pop(name)
            found |= {f"{name}/{p}": getattr(matrix, p) for p in ("data", "indices", "indptr")}
        return found

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "Evidence":
        for name in _SPARSE:
            parts = tuple(arrays.pop(f"{name}/{part}") for part in ("data", "indices", "indptr"))
            arrays[name] = Matrix(parts, shape=(len(parts[2]) - 1, len(arrays["groups"])))
            arrays[name].check_format()
        return cls(**arrays)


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
