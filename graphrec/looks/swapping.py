"""Other pieces for one place in a look."""

from collections import Counter

import numpy as np

from graphrec.looks.brief import Brief
from graphrec.looks.composer import Draft, drafted
from graphrec.looks.rack import Rack
from graphrec.looks.scoring import suits_beside


def swaps(rack: Rack, brief: Brief, piece: int, k: int, per_product: int) -> list[Draft]:
    """Up to k looks of the brief's given pieces, each with another piece in that one's slot."""
    rest = brief.given
    passes = np.all([brief.allowed, rack.slots == rack.slots[piece], *brief.wanted], axis=0)
    passes[piece] = False
    places = np.flatnonzero(passes)
    places = places[rack.can_join(rest, places) & brief.affordable(rest, places)]
    # Earrings for earrings, and nothing that clashes, as long as there is such a piece.
    places = _preferring(places, rack.stylist.kinds[places] == rack.stylist.kinds[piece])
    places = _preferring(places, rack.stylist.clashes(rest, places).sum(0) == 0)
    # A piece's fit counts in the others' scores too.
    merits = 2 * suits_beside(rack.scoring, rest, places) + brief.appeal[places]
    drafts: list[Draft] = []
    colors: Counter[int] = Counter()
    for place in places[np.argsort(-merits, kind="stable")]:
        colors[product := rack.shelf.products[place]] += 1
        if product < 0 or not per_product or colors[product] <= per_product:
            look = np.append(rest, place)
            drafts.append(drafted(rack, look, brief.appeal[look]))
        if len(drafts) == k:
            break
    return sorted(drafts, key=lambda draft: -draft.score)


def _preferring(places: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return places[marks] if marks.any() else places
