"""What is wrong with a look, and how each of its pieces compares with those that it could be."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphrec.domain import SLOTS
from graphrec.looks.rack import Rack
from graphrec.looks.scoring import suits_beside
from graphrec.looks.shapes import BOTTOM, ONE_PIECE, OTHER, TOP, missing

_MOST_RIVALS = 500


class Problem(NamedTuple):
    text: str
    pieces: list[int]  # The places at fault.


def broken_rules(rack: Rack, places: np.ndarray) -> Iterator[Problem]:
    """Why no look may hold these pieces."""
    slots = rack.slots[places]
    for slot in rack.shapes.overfilled(slots.tolist()):
        rivals = places[slots == slot]
        if len(rivals) == 1:
            rivals = places[np.isin(slots, (TOP, BOTTOM, ONE_PIECE))]
        names = " and ".join(map(rack.name, rivals))
        yield Problem(f"{names} are worn in the same place.", rivals.tolist())
    for why, marks in (
        ("are for different audiences", rack.mixed_audiences(places, places)),
        ("are kept apart by a rule of the shop", rack.kept_apart(places, places)),
    ):
        for a, b in places[np.argwhere(np.triu(marks, 1))].tolist():
            yield Problem(f"{rack.name(a)} and {rack.name(b)} {why}.", [a, b])


def unworn(rack: Rack, places: np.ndarray) -> Iterator[Problem]:
    for place in places[rack.slots[places] == OTHER].tolist():
        yield Problem(
            f"{rack.name(place)} has the slot other, so it is not part of a look.", [place]
        )


def clashes(rack: Rack, places: np.ndarray) -> Iterator[Problem]:
    for a, b in places[np.argwhere(np.triu(rack.stylist.clashes(places, places), 1))].tolist():
        why = " and ".join(rack.stylist.objections(a, b))
        yield Problem(f"{rack.name(a)} and {rack.name(b)} {why}.", [a, b])


def problems(rack: Rack, places: np.ndarray) -> list[Problem]:
    found = [*broken_rules(rack, places), *unworn(rack, places), *clashes(rack, places)]
    bare = missing(rack.slots[places].tolist())
    return found + [Problem(f"It has no {SLOTS[slot]}.", []) for slot in bare]


def standings(rack: Rack, places: np.ndarray) -> np.ndarray:
    """For each piece, the share of others of its slot and kind that would suit the rest less."""
    shares, kinds = [], rack.stylist.kinds
    for n, place in enumerate(places):
        rivals = np.flatnonzero((kinds == kinds[place]) & rack.shelf.for_sale)
        rivals = rivals[(rivals != place) & ~rack.mixed_audiences(places[n : n + 1], rivals)[0]]
        rivals = rivals[:: len(rivals) // _MOST_RIVALS + 1]
        suits = suits_beside(rack.scoring, np.delete(places, n), np.append(place, rivals))
        ahead = np.sign(np.round(suits[0] - suits[1:], 4))  # Ties count half.
        shares.append((ahead.mean() + 1) / 2 if len(rivals) else 0.5)
    return np.array(shares)


def weakest(places: np.ndarray, shares: np.ndarray, found: list[Problem]) -> int:
    """The piece with most problems; among equals, the one that most others would beat."""
    faults = [sum(place in problem.pieces for problem in found) for place in places]
    return int(places[np.lexsort((shares, -np.array(faults)))[0]])
