"""Which items of the shelf pass a list's filters."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from graphrec.domain import SLOTS, category_levels, completes
from graphrec.errors import NotFoundError
from graphrec.recommend.answers import Filters

if TYPE_CHECKING:
    from graphrec.recommend.shelf import Shelf

# What a list's items are to the given ones: they complete them, replace them, or only follow them.
Relation = Literal["completes", "replaces", "follows"]


class Sieve(NamedTuple):
    """The part of a request that many requests share, so that what passes can be remembered."""

    slots: frozenset[str] = frozenset(SLOTS)
    audiences: frozenset[str] = frozenset()  # An item must suit all of them.
    category: str | None = None
    prices: tuple[float | None, float | None] = (None, None)
    attributes: frozenset[str] = frozenset()
    sizes: frozenset[str] = frozenset()
    on_sale: bool = True  # Whether an item must be.


def sieve_for(
    shelf: Shelf, given: np.ndarray, filters: Filters, relation: Relation = "completes"
) -> Sieve:
    """The given items imply an audience and slots, unless the caller chooses."""
    slots = frozenset([filters.slot] if filters.slot else SLOTS)
    audiences = {filters.audience}
    if len(given) and filters.only is None and relation != "follows":
        audiences |= {shelf.items[place].audience for place in given}
        if not (filters.slot or filters.category):
            worn = frozenset(SLOTS[slot] for slot in shelf.slots[given])
            slots = open_slots(worn) if relation == "completes" else worn
    return Sieve(
        slots,
        frozenset(filter(None, audiences)),
        filters.category or None,
        filters.prices,
        frozenset(filters.attributes),
        filters.sizes,
    )


@cache
def open_slots(worn: frozenset[str]) -> frozenset[str]:
    """What goes with an item of no known slot may be anything."""
    return frozenset(s for s in SLOTS if worn == {"other"} or all(completes(w, s) for w in worn))


def left_out(
    shelf: Shelf, given: np.ndarray, filters: Filters, relation: Relation = "completes"
) -> list[int]:
    """The places that this one request bars: the given, their other colors, and the excluded."""
    places = given.tolist()
    if filters.only is None and relation != "follows":
        products = filter(None, (shelf.items[place].product for place in given))
        places += [place for product in products for place in shelf.colors[product]]
    return places + shelf.places(filters.exclude).tolist() if filters.exclude else places


def passing(shelf: Shelf, sieve: Sieve) -> np.ndarray:
    passes = np.array([slot in sieve.slots for slot in SLOTS])[shelf.slots]
    passes &= within(shelf.prices, *sieve.prices) & (shelf.for_sale | (not sieve.on_sale))
    for audience in sieve.audiences:
        passes &= (shelf.audiences == audience) | (shelf.audiences == "")
    if sieve.category:
        passes &= _in_category(shelf, sieve.category)
    if sieve.attributes or sieve.sizes:
        passes &= _with_traits(shelf, sieve)
    passes.flags.writeable = False
    return passes


def within(prices: np.ndarray, least: float | None, most: float | None) -> np.ndarray:
    passes = np.ones(len(prices), bool)
    if least is not None:
        passes &= prices >= least
    if most is not None:
        passes &= prices <= most
    return passes


def _in_category(shelf: Shelf, category: str) -> np.ndarray:
    wanted = category.strip().casefold()
    matches = [wanted in category_levels(name) for name in shelf.category_names]
    if not any(matches):
        raise NotFoundError(f"There is no category {category!r}.")
    return np.array([*matches, False])[shelf.category_numbers]


def _with_traits(shelf: Shelf, sieve: Sieve) -> np.ndarray:
    shelf.prepare_for_traits()
    index, passes = shelf.index, np.ones(len(shelf.items), bool)
    for values in _values_by_kind(shelf, sieve.attributes):
        passes &= index.any_of(values, index.attributes)
    if sieve.sizes:
        passes &= index.sizeless | index.any_of(sieve.sizes, index.sizes_in_stock)
    return passes


def _values_by_kind(shelf: Shelf, attributes: Iterable[str]) -> Iterable[set[str]]:
    """The values that the attributes name, a family standing for its members."""
    values: dict[str, set[str]] = {}
    for attribute in sorted(attributes):
        kind, _, name = (part.strip() for part in attribute.casefold().partition(":"))
        named = {
            value
            for value in shelf.index.attributes
            if value.startswith(f"{kind}:")
            and name in (value.partition(":")[2].casefold(), shelf.families.get(value))
        }
        if not named:
            raise NotFoundError(
                f"No item has the attribute {attribute!r}. Check it, or run `graphrec enrich`."
            )
        values.setdefault(kind, set()).update(named)
    return values.values()
