"""Notes on what a request for looks could not get, and why."""

from collections.abc import Iterator, Sequence

import numpy as np

from graphrec.domain import SLOTS
from graphrec.looks.brief import Brief
from graphrec.looks.composer import Draft
from graphrec.looks.critic import clashes
from graphrec.looks.rack import Rack
from graphrec.looks.shapes import ONE_PIECE, SHOES, missing
from graphrec.progress import examples


def of_looks(
    rack: Rack, brief: Brief, drafts: Sequence[Draft], k: int, sizes: frozenset[str]
) -> Iterator[str]:
    if len(drafts) < k:
        yield f"Only {len(drafts)} of the {k} different looks could be made."
    barefoot = sum(SHOES not in rack.slots[draft.places] for draft in drafts)
    if barefoot and rack.shapes.have_shoes and SHOES in rack.slots:
        yield "No shoes could be added within the stock, the filters and the limits."
    pieces = np.unique(np.concatenate([draft.places for draft in drafts]))
    if sizes:
        unchecked = np.setdiff1d(pieces[rack.sized_otherwise(sizes)[pieces]], brief.given)
        if slots := {SLOTS[rack.slots[p]]: p for p in unchecked if rack.traits[p].sizes}:
            yield f"Check the size of the {' and '.join(slots)}: none is made in that size."
    # The search adds a piece that clashes only where nothing else would complete a look.
    yield from dict.fromkeys(p.text for draft in drafts[:1] for p in clashes(rack, draft.places))


def why_none(rack: Rack, brief: Brief, budget: float | None, wardrobe: bool) -> str:
    given = brief.given
    if wardrobe and not brief.wanted[-1].any():
        return "The wardrobe is empty: this user has bought nothing yet."
    if budget is not None:
        if len(unpriced := given[np.isinf(brief.costs[given, 0])]):
            names = examples(list(rack.shelf.ids[unpriced]))
            return f"No look can be shown to fit the budget: {names} has no price in its currency."
        if brief.left_after(given)[0] < 0:
            return "The given pieces alone cost more than the budget."
        if not (rack.shelf.prices >= 0).any():
            return "No look can be shown to fit the budget: the catalogue has no prices."
    if wardrobe and brief.left_after(given)[-1] < 0:
        return "More than one of the given pieces would have to be bought."
    places = np.flatnonzero(brief.allowed)
    in_reach = rack.slots[places[rack.can_join(given, places)]]
    bare = [SLOTS[s] for s in missing(rack.slots[given].tolist()) if s not in in_reach]
    if bare and ONE_PIECE not in in_reach:
        return f"No look can be made: no {' or '.join(bare)} is in stock that passes the filters."
    limits = ["the budget"] * (budget is not None) + ["one piece to buy"] * wardrobe
    return f"No look can be made within {' and '.join(limits) or 'the filters and the rules'}."
