"""Short walks over the evidence, from sets of seed items.

All walks of one step are laid side by side in one matrix, and their second steps in another, so
that a query costs two sparse products.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
import scipy.sparse as sparse

from graphrec.model.evidence import (
    GROUPINGS,
    Evidence,
    Matrix,
    balanced,
    one_hot,
    shares,
    strongest,
)

_NEIGHBOURS = 50  # A walk of two steps follows only each candidate's strongest links.
_LEADS = ("partners", "second_partners", "wearers", "other_colors")  # These suggest candidates.


class Walks:
    def __init__(self, evidence: Evidence, history: Matrix) -> None:
        size = len(evidence.groups)
        partners = strongest(balanced(evidence.together), _NEIGHBOURS)
        first = {
            "itself": sparse.eye_array(size, dtype=np.float32, format="csr"),
            "together": evidence.together,
            "partners": partners,
            "users": balanced(history).T.tocsr(),
        }
        second = {
            "second_partners": ("partners", partners),
            "wearers": ("users", shares(history)),
        }
        # Where in each walk's columns a candidate is read off: at itself, or at its group.
        read_at = dict.fromkeys(("itself", "together", "partners", *second), np.arange(size))
        for name, group in zip(GROUPINGS, evidence.groups.T, strict=True):
            if (count := group.max() + 1) > 1:
                first[f"same_{name}"] = members = one_hot(group[:, None], count + 1)
                links = balanced(members.T @ evidence.together @ members, 1.0)
                second[f"paired_{name}"] = f"same_{name}", links
                read_at |= dict.fromkeys((f"same_{name}", f"paired_{name}"), group % (count + 1))
        if "same_product" in first:
            second["other_colors"] = "same_product", first["same_product"].T.tocsr()

        def after(source: str, step: Matrix) -> list[Matrix]:
            empty = {
                n: Matrix((m.shape[1], step.shape[1]), dtype=step.dtype) for n, m in first.items()
            }
            return list((empty | {source: step}).values())

        self._first = _side_by_side(list(first.values()))
        self._second = _side_by_side([sparse.vstack(after(*walk)) for walk in second.values()])
        widths = [step.shape[1] for step in first.values()]
        widths += [step.shape[1] for _, step in second.values()]
        starts = dict(zip([*first, *second], accumulate(widths, initial=0), strict=False))
        self.names = list(read_at)
        self._columns = np.stack([starts[n] + at for n, at in read_at.items()], 1).astype(np.int32)
        self._lead_of, self._candidate_of = np.full((2, sum(widths)), -1, np.int32)
        for lead, name in enumerate(name for name in _LEADS if name in starts):
            span = slice(starts[name], starts[name] + size)
            self._lead_of[span], self._candidate_of[span] = lead, np.arange(size)

    def ends(self, seeds: Matrix) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each row of seeds, the columns where its walks end, and how much ends in each."""
        one = seeds @ self._first
        two = one @ self._second
        for row in range(seeds.shape[0]):
            a, b = slice(*one.indptr[row : row + 2]), slice(*two.indptr[row : row + 2])
            columns = np.concatenate([one.indices[a], two.indices[b] + one.shape[1]], dtype=np.intp)
            yield columns, np.concatenate([one.data[a], two.data[b]])

    def nearest(
        self, columns: np.ndarray, amounts: np.ndarray, place_of: np.ndarray, k: int
    ) -> np.ndarray:
        """The k places that the leads reach most, each lead having the same say."""
        places = place_of[self._candidate_of[columns]]
        reached = np.flatnonzero(places >= 0)
        leads, amounts = self._lead_of[columns[reached]], amounts[reached]
        totals = np.bincount(places[reached], amounts / np.bincount(leads, amounts)[leads])
        found = np.flatnonzero(totals > 0)
        if len(found) > k:
            found = found[np.argpartition(totals[found], -k)[-k:]]
        return found[np.argsort(-totals[found], kind="stable")]

    def read(
        self, ends: list[tuple[np.ndarray, np.ndarray]], rows: np.ndarray, candidates: np.ndarray
    ) -> np.ndarray:
        """[n, m, names]: how much of each query's row of `ends` is at its candidates [n, m]."""
        wanted = self._columns[candidates]
        found = np.empty(wanted.shape, np.float32)
        spread = np.zeros(len(self._lead_of), np.float32)
        for row, (columns, amounts) in enumerate(ends):
            if row:
                spread[ends[row - 1][0]] = 0
            spread[columns] = amounts
            found[rows == row] = spread[wanted[rows == row]]
        return found


def _side_by_side(matrices: list[Matrix]) -> Matrix:
    """With narrow indices, which SciPy would otherwise copy to a common type in each product."""
    whole = sparse.hstack(matrices, format="csr", dtype=np.float32)
    whole.indices, whole.indptr = sparse.safely_cast_index_arrays(whole, np.int32)
    return whole
