"""The catalogue as it is now, as columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.domain import SLOTS
from graphrec.errors import DatabaseError, NotFoundError
from graphrec.model.activity import Activity
from graphrec.model.ranking import marks
from graphrec.progress import examples
from graphrec.recommend.activities import Activities
from graphrec.recommend.answers import Result
from graphrec.recommend.items import (
    Item,
    TraitIndex,
    Traits,
    read_families,
    read_items,
    read_traits,
)
from graphrec.recommend.memo import Memo
from graphrec.recommend.sieve import Sieve, passing
from graphrec.store.graph import Graph
from graphrec.store.waiting import about_to_wait

_SLOT_NUMBERS: dict[str | None, int] = {slot: number for number, slot in enumerate(SLOTS)}
_MASKS_KEPT = 256


class Shelf:
    """Items are known by their place in `ids`. It never changes, so threads may share it."""

    def __init__(
        self, graph: Graph, activities: Activities, items: Iterable[Item], hidden: frozenset[str]
    ) -> None:
        self._graph, self._activities = graph, activities
        self.items = sorted(items, key=lambda item: item.id)
        self.place_of = {item.id: place for place, item in enumerate(self.items)}
        self.ids = pd.Index(list(self.place_of), dtype=object)
        other = _SLOT_NUMBERS["other"]
        self.slots = np.array([_SLOT_NUMBERS.get(item.slot, other) for item in self.items], int)
        self.audiences = np.array([item.audience or "" for item in self.items], str)
        self.categories = np.array([item.category for item in self.items], object)
        # Equal numbers for one product, or one category; −1 for none.
        self.products, _ = pd.factorize(np.array([item.product for item in self.items], object))
        self.category_numbers, self.category_names = pd.factorize(self.categories)
        described = np.array([not item.placeholder for item in self.items], bool)
        # Beside a catalogue, an id that only old orders mention is no longer for sale.
        self._listed = described | ~described.any()
        self._available = np.array([item.available for item in self.items], bool)
        self._hidden_by_hand = np.array([item.hidden for item in self.items], bool)
        self.prices = np.array([item.price for item in self.items], float)
        self.listed_at = np.array([item.listed_at for item in self.items], float)  # Epoch seconds.
        self._put_on_sale(hidden)

    def with_changed(self, ids: Collection[str], hidden: frozenset[str]) -> "Shelf":
        """With those items read again. Columns that stay as they were are shared."""
        fresh = read_items(self._graph, list(ids)) if ids else {}
        stale = {name: self.items[self.place_of[name]] for name in ids if name in self.place_of}
        traits = vars(self).get("traits")
        if traits is not None and fresh:
            found = read_traits(self._graph, list(fresh))
            traits = traits if found.items() <= traits.items() else traits | found
        if (fresh, hidden) == (stale, self._hidden_ids) and traits is vars(self).get("traits"):
            return self
        if {item.identity for item in fresh.values()} == {item.identity for item in stale.values()}:
            shelf = self._with_offers(fresh.values(), hidden)
        else:
            kept = (item for item in self.items if item.id not in stale)
            shelf = Shelf(self._graph, self._activities, [*kept, *fresh.values()], hidden)
        if traits is not None and traits is not vars(shelf).get("traits"):
            vars(shelf).pop("index", None)
            shelf.traits, shelf.families = traits, read_families(self._graph)
        return shelf

    def prepare_for_traits(self) -> None:
        """Another thread may be at it, and an event loop must not queue behind that one."""
        if not {"index", "families"} <= vars(self).keys():
            about_to_wait()
            self.index, self.families  # noqa: B018

    @cached_property
    def traits(self) -> dict[str, Traits]:
        """By id. Read on first use, since most commands filter by neither attribute nor size."""
        return read_traits(self._graph)

    @cached_property
    def index(self) -> TraitIndex:
        return TraitIndex(self.traits_by_place())

    @cached_property
    def families(self) -> dict[str, str]:
        return read_families(self._graph)

    @cached_property
    def colors(self) -> dict[str, list[int]]:
        """The places of each product's items."""
        places: dict[str, list[int]] = {}
        for place, item in enumerate(self.items):
            if item.product is not None:
                places.setdefault(item.product, []).append(place)
        return places

    def places(self, ids: Iterable[str]) -> np.ndarray:
        return places_in(self.place_of, ids, "item")

    def marking(self, ids: Iterable[str]) -> np.ndarray:
        """Marks those of the items that are still in the catalogue."""
        marked = np.zeros(len(self.items), bool)
        marked[[self.place_of[name] for name in ids if name in self.place_of]] = True
        return marked

    def item_named(self, name: str) -> str:
        """A product in a single color may go by the product's id, such as its Shopify handle."""
        if name in self.place_of or name not in self.colors:
            return name
        colors = [self.items[place].id for place in self.colors[name]]
        if len(colors) > 1:
            raise NotFoundError(f"{name!r} is a product. Name an item: {examples(colors)}.")
        return colors[0]

    def traits_by_place(self) -> list[Traits]:
        traits, none = self.traits, Traits()
        return [traits.get(name, none) for name in self.place_of]

    def traits_of(self, places: Sequence[int]) -> list[Traits]:
        """Of a few items, for which a command need not read all. Empty if Neo4j cannot say."""
        ids, traits = [self.items[place].id for place in places], vars(self).get("traits", {})
        with suppress(DatabaseError):
            traits = traits or read_traits(self._graph, ids)
        return [traits.get(name, Traits()) for name in ids]

    def offered_in(self, sizes: frozenset[str]) -> np.ndarray:
        """Marks the items that come in one of `Filters.sizes`, in stock or not."""
        return self.index.any_of(sizes, self.index.sizes)

    def passing(self, sieve: Sieve) -> np.ndarray:
        """Marks the items for sale that pass. The array is shared, and cannot be written to."""
        return self._masks.get(sieve, lambda _: passing(self, sieve))

    def had(self, activity: Activity | None) -> list[int]:
        """The places of what a user has bought or disliked."""
        ids = (*activity.bought, *activity.disliked) if activity else ()
        return [self.place_of[name] for name in ids if name in self.place_of]

    def owned(self, users: Sequence[str | None]) -> sparse.csr_array:
        """[users, places]: what each has bought or disliked, as of this moment."""
        rows = [np.array(self.had(activity), int) for activity in self._activities.of(users)]
        return marks(rows, len(self.items))

    def result(self, place: int, score: float, reasons: list[str]) -> Result:
        item = self.items[place]
        shown = item.id, item.title, SLOTS[self.slots[place]], item.category, item.price
        return Result(*shown, item.currency, score, reasons, None, item.photo, item.image, item.url)

    def _with_offers(self, changed: Iterable[Item], hidden: frozenset[str]) -> "Shelf":
        """Stock and prices change all day, and leave every item in its place."""
        shelf = copy(self)
        shelf.items, shelf._available = self.items.copy(), self._available.copy()
        prices, shelf._hidden_by_hand = self.prices.copy(), self._hidden_by_hand.copy()
        for item in changed:
            place = self.place_of[item.id]
            shelf.items[place], shelf._available[place] = item, item.available
            shelf._hidden_by_hand[place] = item.hidden
            prices[place] = np.nan if item.price is None else item.price
        if not np.array_equal(prices, self.prices, equal_nan=True):
            shelf.prices = prices
        shelf._put_on_sale(hidden)
        return shelf

    def _put_on_sale(self, hidden: frozenset[str]) -> None:
        self._hidden_ids = hidden  # By a rule.
        self.hidden = self.marking(hidden) | self._hidden_by_hand
        self.for_sale = self._available & self._listed & ~self.hidden
        self._masks: Memo[Sieve, np.ndarray] = Memo(_MASKS_KEPT)


def places_in(known: Mapping[str, int], ids: Iterable[str], kind: str) -> np.ndarray:
    """Raises if an id is unknown."""
    wanted = list(ids)
    try:
        return np.array([known[name] for name in wanted], int)
    except KeyError:
        unknown = [repr(name) for name in dict.fromkeys(wanted) if name not in known]
    raise NotFoundError(f"There is no {kind} {examples(unknown)}. Check the id, or import it.")
