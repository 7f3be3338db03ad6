"""From a caller's request to a brief, and to notes on what could not be met."""

import math
from collections.abc import Sequence

import numpy as np

from graphrec.domain import SLOTS
from graphrec.errors import InputError, NotFoundError
from graphrec.looks.answers import MAX_PIECES
from graphrec.looks.brief import Brief
from graphrec.looks.rack import Rack
from graphrec.progress import examples
from graphrec.recommend.answers import Filters
from graphrec.recommend.sieve import Sieve

_ROUNDING = 1e-9  # Prices that add up to just the budget are within it.


class Asker:
    """One user, or nobody, as of this moment."""

    def __init__(self, rack: Rack, user: str | None) -> None:
        self._rack = rack
        shelf, self._askers = rack.shelf, rack.recommender.askers([user])
        [activity], [number] = self._askers.activities, self._askers.numbers
        self.taste = rack.scoring.taste(self._askers.model, number)
        self.user, self.personal = user if activity else None, self._askers.personal
        self.owned = shelf.marking(activity.bought if activity else ())
        self.disliked = shelf.marking(activity.disliked if activity else ())

    def brief(
        self, given: np.ndarray, filters: Filters, budget: float | None, wardrobe: bool = False
    ) -> Brief:
        if filters.outfits:
            raise InputError("Looks are composed of items. To list the shop's own, use recommend.")
        if budget is not None and not 0 <= budget < math.inf:
            raise InputError("A budget must be a number, 0 or more.")
        rack = self._rack
        costs, limits = np.empty((len(rack.slots), 0)), []
        if budget is not None:
            costs = np.column_stack([costs, self._prices(given)])
            limits.append(budget + _ROUNDING)
        if wardrobe:
            costs = np.column_stack([costs, ~self.owned])
            limits.append(1)
        wanted = [self.owned] if wardrobe else []
        if filters.slot or filters.category or filters.attributes:
            wanted.insert(0, self._described(filters))
        steering = rack.recommender.rules.adjustments.astype(np.float32)
        steering[given] = 0
        appeal = self.taste + rack.scoring.standing + steering
        allowed = self._allowed(filters, wardrobe) & np.isfinite(costs).all(1)
        # Underwear, socks and the like are added only where the caller asks for just those.
        unseen = rack.stylist.unseen
        asked_for = filters.category and 2 * unseen[wanted[0]].sum() > wanted[0].sum()
        allowed &= ~unseen | (wanted[0] if asked_for else False)
        return Brief(given, allowed, wanted, appeal, costs, np.array(limits, float))

    def notes(self, given: np.ndarray) -> list[str]:
        rack, notes = self._rack, self._rack.recommender.unknowns(self._askers, given)
        if not rack.scoring.learned:
            notes.append(
                "Looks are not learned yet: they come from color, style, season and formality. "
                "Import outfits or orders, and train again."
            )
        if gone := [p for p in given if not rack.shelf.for_sale[p] and not self.owned[p]]:
            notes.append(f"Not for sale now: {examples(list(rack.shelf.ids[gone]))}.")
        return notes

    def _described(self, filters: Filters) -> np.ndarray:
        shelf = self._rack.shelf
        marks = np.isin(shelf.slots, SLOTS.index(filters.slot) if filters.slot else shelf.slots)
        if filters.category or filters.attributes:
            # A piece that is given, or owned, counts whether or not the shop still has it.
            category, attributes = filters.category, frozenset(filters.attributes)
            marks &= shelf.passing(Sieve(category=category, attributes=attributes, on_sale=False))
        return marks

    def _prices(self, given: np.ndarray) -> np.ndarray:
        """Infinite for a piece that cannot be shown to fit a budget."""
        rack = self._rack
        named = filter(None, rack.currencies[given[~self.owned[given]]])
        currency = next(named, rack.usual_currency)
        comparable = (rack.currencies == currency) | (rack.currencies == "")
        prices = np.where(comparable & (rack.shelf.prices >= 0), rack.shelf.prices, np.inf)
        return np.where(self.owned, 0, prices)

    def _allowed(self, filters: Filters, wardrobe: bool) -> np.ndarray:
        shelf = self._rack.shelf
        sieve = Sieve(audiences=frozenset(filter(None, [filters.audience])), prices=filters.prices)
        allowed = shelf.passing(sieve).copy()
        if sizes := filters.sizes:
            allowed &= shelf.passing(Sieve(sizes=sizes)) | self._rack.sized_otherwise(sizes)
        if wardrobe:  # What one owns can be worn, whether or not the shop still has it.
            at_home = self.owned.copy()
            if filters.audience:
                at_home &= np.isin(shelf.audiences, (filters.audience, ""))
            allowed = (allowed | at_home) & ~(self.disliked | shelf.hidden)
        elif not filters.include_owned:
            allowed &= ~(self.owned | self.disliked)
        allowed[shelf.places(filters.exclude)] = False
        if filters.only is not None:
            allowed &= np.isin(np.arange(len(allowed)), shelf.places(filters.only))
        return allowed


def places_of(rack: Rack, items: Sequence[str]) -> np.ndarray:
    if len(items) > MAX_PIECES and not isinstance(items, str):
        raise InputError(f"A look can have at most {MAX_PIECES} pieces.")
    return rack.recommender.given(items)


def require_shown(rack: Rack, places: np.ndarray) -> None:
    """A look shows its given pieces too, and a public key may name any."""
    if hidden := [rack.shelf.ids[place] for place in places if rack.shelf.hidden[place]]:
        raise NotFoundError(f"Not in the shop, or not any more: {examples(hidden)}.")
