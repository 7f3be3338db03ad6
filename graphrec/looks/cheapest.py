"""A bare look within the limits, by a search that finds one whenever there is one."""

import numpy as np

from graphrec.looks.brief import Brief
from graphrec.looks.rack import Rack
from graphrec.looks.shapes import BODIES, SHOES


def bare_look(rack: Rack, brief: Brief, shod: bool) -> np.ndarray | None:
    """The given pieces, with cheap ones for what a look must hold. Taste has no say."""
    places = np.flatnonzero(brief.allowed)
    places = places[np.lexsort((-brief.appeal[places], *brief.costs[places].T[::-1]))]
    for body in BODIES:
        needs = [*brief.wanted, *(rack.slots == slot for slot in (*body, *[SHOES] * shod))]
        if (found := _completed(rack, brief, brief.given, places, needs)) is not None:
            return found
    return None


def _completed(
    rack: Rack, brief: Brief, pieces: np.ndarray, places: np.ndarray, needs: list[np.ndarray]
) -> np.ndarray | None:
    needs = [marks for marks in needs if not marks[pieces].any()]
    if not needs:
        return pieces
    places = places[rack.can_join(pieces, places) & brief.affordable(pieces, places)]
    options = [places[marks[places]] for marks in needs]
    if not all(map(len, options)):
        return None
    # Needs that no one piece meets together each cost at least their cheapest piece.
    left, claimed = brief.left_after(pieces), needs[0].copy()
    for marks, others in zip(needs[1:], options[1:], strict=True):
        if not claimed[others].any():
            left, claimed = left - brief.costs[others].min(0), claimed | marks
    for piece in options[0][(brief.costs[options[0]] <= left).all(1)]:
        if (found := _completed(rack, brief, np.append(pieces, piece), places, needs)) is not None:
            return found
    return None
