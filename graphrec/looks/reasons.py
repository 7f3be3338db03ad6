"""Why a look works: evidence from the graph, then what the stylist sees in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from graphrec.errors import UnreachableError
from graphrec.looks.asking import Asker
from graphrec.looks.rack import Rack
from graphrec.looks.stylist import color_relation, is_neutral

_SHOWN = 4
_TO_ONES_TASTE = 1.0  # The mean of the pieces' taste, in spreads above the usual piece.
_EVIDENCE = {
    "worn": "this shop's looks pair {} with {}",
    "bought": "other shoppers bought {} and {} together",
}
_LEVELS = {
    "warmth": ("made for warm days", "made for cool days"),
    "formality": ("casual", "smart"),
}


def reasons_for(rack: Rack, asker: Asker, looks: Sequence[np.ndarray]) -> list[list[str]]:
    """For each look, garments first, its most telling reasons. It costs one round trip at most."""
    found = _evidence(rack, asker.user, looks)
    for reasons, places in zip(found, looks, strict=True):
        reasons[:0] = _of_user(rack, asker, places)
        reasons += (*_of_cloth(rack, places), *_of_cut(rack, places))
    return [reasons[:_SHOWN] or [_by_default(rack)] for reasons in found]


def _evidence(rack: Rack, user: str | None, looks: Sequence[np.ndarray]) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in looks]
    if looks and rack.scoring.learned:
        ids = [[rack.shelf.items[place].id for place in places] for places in looks]
        with suppress(UnreachableError):  # The stylist's reasons need no database.
            for row in rack.recommender.graph.read("looks/evidence", looks=ids, user=user):
                names = map(rack.name, rack.shelf.places(row["pair"]))
                found[row["look"]].append(_EVIDENCE[row["how"]].format(*names))
    return found


def _of_user(rack: Rack, asker: Asker, places: np.ndarray) -> Iterator[str]:
    owned = places[asker.owned[places]]
    if len(owned) == len(places):
        yield "you own all of it"
    elif len(owned) == 1:
        yield f"it goes with your {rack.name(owned[0])}"
    elif len(owned):
        yield f"you own {len(owned)} of its {len(places)} pieces"
    elif asker.taste[places].mean() >= _TO_ONES_TASTE:
        yield "its pieces suit your taste"


def _of_cloth(rack: Rack, places: np.ndarray) -> Iterator[str]:
    stylist = rack.stylist
    showing = [place for place in places if not stylist.cuts[place].small]
    cloths = [stylist.cloths[place] for place in showing]
    colors = list({cloth.color: cloth for cloth in cloths if cloth.color}.values())
    accents = [cloth for cloth in colors if not is_neutral(cloth)]
    pairs = [(a, b, color_relation(a, b)) for a, b in combinations(colors, 2)]
    classic = [(a.color, b.color) for a, b, relation in pairs if relation == "classic"]
    all_known = all(cloth.color for cloth in cloths)
    if len(accents) == 1 and len(colors) > 1:
        yield f"{accents[0].color} stands out against neutral colors"
    elif classic:
        yield "{} with {} is a classic pairing".format(*classic[0])
    elif all_known and len(colors) == 1 and len(cloths) > 1:
        yield f"all in {colors[0].color}"
    elif len(colors) > 1 and not accents:
        yield f"neutral colors: {', '.join(cloth.color for cloth in colors)}"
    loud = [(p, c.loud_pattern) for p, c in zip(showing, cloths, strict=True) if c.loud_pattern]
    if len(loud) == 1 and len(showing) > 1:
        yield f"quiet pieces set off the pattern of {rack.name(loud[0][0])}"


def _of_cut(rack: Rack, places: np.ndarray) -> Iterator[str]:
    for field, words in _LEVELS.items():
        levels = np.array([getattr(rack.stylist.cuts[place], field) for place in places])
        telling = places[levels != 0]
        if len(telling) >= 2 and (levels.min() >= 0 or levels.max() <= 0):
            first, second = map(rack.name, telling[:2])
            yield f"{first} and {second} are both {words[bool(levels.max() > 0)]}"


def _by_default(rack: Rack) -> str:
    if rack.scoring.learned:
        return "pieces like these are chosen together"
    return "its pieces are alike in style"
