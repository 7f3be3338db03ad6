"""Which slots a look fills: as the shop's own looks do, or else as is usual."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from graphrec.domain import SLOTS

TOP, BOTTOM, ONE_PIECE, OUTERWEAR, SHOES, BAG, ACCESSORY, OTHER = range(len(SLOTS))
BODIES = ((TOP, BOTTOM), (ONE_PIECE,))  # A look holds exactly one of these.

Shape = tuple[int, ...]  # The slot of each piece, in order.

_USUAL: dict[Shape, int] = {
    (TOP, BOTTOM, SHOES, BAG, ACCESSORY): 3,
    (TOP, BOTTOM, OUTERWEAR, SHOES, ACCESSORY): 2,
    (ONE_PIECE, SHOES, BAG, ACCESSORY): 3,
    (ONE_PIECE, OUTERWEAR, SHOES, BAG): 2,
}
# The most that a shape takes from the shop's looks. Two pairs of shoes there are alternatives.
_MOST = {TOP: 2, OUTERWEAR: 2, ACCESSORY: 3, OTHER: 0}
_LEAST_SHARE = 0.01  # A rarer shape is more likely a filing mistake.


class Shapes:
    def __init__(self, own_looks: Iterable[Sequence[int]]) -> None:
        """`own_looks` are the slots of the pieces of each."""
        counts = Counter(filter(_has_one_body, map(_trimmed, own_looks)))
        least = _LEAST_SHARE * counts.total()
        own = {shape: n for shape, n in counts.most_common() if n >= least}
        # A shop that has styled no dress still gets looks around one.
        styled = {ONE_PIECE in shape for shape in own}
        self._counts = own | {
            s: 1 if own else n for s, n in _USUAL.items() if (ONE_PIECE in s) not in styled
        }
        self._room = [max(1, *(s.count(slot) for s in self._counts)) for slot in range(len(SLOTS))]
        self.have_layers = self._room[TOP] > 1
        self.have_shoes = SHOES in max(self._counts, key=self._counts.__getitem__)

    def overfilled(self, slots: Sequence[int]) -> list[int]:
        """The slots that cannot hold as much as these pieces put in them."""
        crowded = [s for s in sorted({*slots} - {ACCESSORY}) if slots.count(s) > self._room[s]]
        both_bodies = ONE_PIECE in slots and (TOP in slots or BOTTOM in slots)
        return crowded or [ONE_PIECE] * both_bodies

    def open_beside(self, slots: Sequence[int]) -> np.ndarray:
        """Marks the slots that have room for one more piece."""
        return np.array(
            [s != OTHER and not self.overfilled([*slots, s]) for s in range(len(SLOTS))]
        )

    def next_around(self, slots: Sequence[int], tried: Counter[Shape]) -> Shape:
        """The shape whose turn it is, so that each is used about as often as the shop uses it."""
        barred = TOP if ONE_PIECE in slots else ONE_PIECE if {TOP, BOTTOM} & {*slots} else None
        shapes = (shape for shape in self._counts if barred not in shape)
        return max(shapes, key=lambda shape: self._counts[shape] / (1 + 2 * tried[shape]))


def missing(slots: Sequence[int]) -> list[int]:
    """The slots that these pieces leave bare, of those that every look fills."""
    return [] if ONE_PIECE in slots else [slot for slot in (TOP, BOTTOM) if slot not in slots]


def _trimmed(slots: Sequence[int]) -> Shape:
    counts = sorted(Counter(map(int, slots)).items())
    return tuple(slot for slot, n in counts for _ in range(min(n, _MOST.get(slot, 1))))


def _has_one_body(shape: Shape) -> bool:
    return tuple(slot for slot in (TOP, BOTTOM, ONE_PIECE) if slot in shape) in BODIES
