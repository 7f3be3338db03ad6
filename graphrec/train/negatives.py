"""Drawing negatives on the device. Rows share their draws, so sampling always ends."""

import numpy as np
import torch
from torch import Tensor

from graphrec.train.examples import Examples
from graphrec.train.sampling import ANY_ITEM, KnownPositives, in_group


class NegativeSampler:
    def __init__(
        self, examples: Examples, slots: np.ndarray, power: float, device: torch.device
    ) -> None:
        uses = np.bincount(examples.target, minlength=len(slots))
        self._pools = []
        for group in range(ANY_ITEM + 1):
            # An item that no row has is unknown, not unwanted, so it is not drawn.
            pool = np.flatnonzero((uses > 0) & in_group(slots, group))
            cumulative = np.cumsum(uses[pool] ** float(power))
            self._pools.append([torch.as_tensor(a, device=device) for a in (pool, cumulative)])

    def draw(self, group: int, chances: Tensor) -> Tensor:
        """An item for each of the chances, which are spread evenly from 0 to 1."""
        pool, cumulative = self._pools[group]
        return pool[torch.searchsorted(cumulative, chances.double() * cumulative[-1])]


class PositiveMask:
    """`KnownPositives` on the device, read from the side of the few negatives."""

    def __init__(self, known: KnownPositives, device: torch.device) -> None:
        by_item = known.by_key.tocsc()
        self._keys, self._starts, self._holders = (
            torch.as_tensor(array, dtype=torch.long, device=device)
            for array in (known.keys, by_item.indptr, by_item.indices)
        )
        self._places = self._keys.new_full(by_item.shape[:1], -1)

    def known(self, rows: Tensor, negatives: Tensor) -> Tensor:
        """[n, k]: whether each of the negatives [k] is a known positive of each row [n]."""
        starts = self._starts[negatives]
        sizes = self._starts[negatives + 1] - starts
        columns = torch.repeat_interleave(sizes)
        entries = (starts - sizes.cumsum(0) + sizes).index_select(0, columns)
        holders = self._holders.index_select(0, entries + _range_like(entries))
        # Rows of one key share a place. The spare last row takes the keys of no row.
        keys = self._keys.index_select(0, rows)
        self._places[keys] = _range_like(keys)
        known = keys.new_zeros(len(rows) + 1, len(negatives), dtype=torch.bool)
        known[self._places.index_select(0, holders), columns] = True
        known = known.index_select(0, self._places[keys])
        self._places[keys] = -1
        return known


def _range_like(numbers: Tensor) -> Tensor:
    return torch.arange(len(numbers), device=numbers.device)
