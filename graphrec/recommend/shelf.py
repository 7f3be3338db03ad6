"""The catalogue as it is now, and which of its items a list may hold."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.domain import SLOTS, category_levels, completes
from graphrec.errors import NotFoundError
from graphrec.model.ranking import marks
from graphrec.progress import examples
from graphrec.recommend.answers import Filters
from graphrec.store.graph import Graph


class Shelf:
    """Items are known by their place in `ids`."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        items = graph.table("serve/shelf").drop_duplicates("id").sort_values("id")
        self.ids = pd.Index(items.id, dtype=object)
        self.slots = pd.Index(SLOTS).get_indexer(items.slot.where(items.slot.isin(SLOTS), "other"))
        self.audiences = items.audience.fillna("").to_numpy(str)
        self._products, self._product_ids = pd.factorize(items.product_id)
        self._categories, self._category_names = pd.factorize(items.category)
        self.prices = items.price.to_numpy(float, na_value=np.nan)
        described = ~items.placeholder.to_numpy(bool)
        # Beside a catalogue, an id that only old orders mention is no longer for sale.
        self.for_sale = items.available.to_numpy(bool) & (described | ~described.any())

    def places(self, ids: Iterable[str]) -> np.ndarray:
        return places_in(self.ids, ids, "item")

    def item_named(self, name: str) -> str:
        """A product in a single color may go by the product's id, such as its Shopify handle."""
        if name in self.ids or name not in self._product_ids:
            return name
        colors = list(self.ids[self._products == self._product_ids.get_loc(name)])
        if len(colors) > 1:
            raise NotFoundError(f"{name!r} is a product. Name an item: {examples(colors)}.")
        return colors[0]

    def allowed(self, given: np.ndarray, filters: Filters) -> np.ndarray:
        """The places of the items that pass the filters and can be worn with those `given`."""
        passes = self.for_sale & self.wearable_with(given, filters)
        passes &= filters.admit(self.prices, self.places)
        if filters.slot:
            passes &= self.slots == SLOTS.index(filters.slot)
        if filters.category:
            passes &= self._in_category(filters.category)
        if filters.only is None:
            passes &= ~np.isin(self._products, self._products[given][self._products[given] >= 0])
        passes[given] = False
        return np.flatnonzero(passes)

    def wearable_with(self, given: np.ndarray, filters: Filters) -> np.ndarray:
        """Marks the items of the right audience and, unless the filters choose, of an open slot."""
        passes = np.ones(len(self.ids), bool)
        implied = self.audiences[given] if filters.only is None else ()
        for audience in {filters.audience, *implied} - {None, ""}:
            passes &= (self.audiences == audience) | (self.audiences == "")
        if len(given) and not (filters.slot or filters.category) and filters.only is None:
            passes &= self._completing(given)
        return passes

    def owned(self, users: Sequence[str | None]) -> sparse.csr_array:
        """[users, places]: what each has bought or disliked, as of this moment."""
        rows = self._graph.read("serve/owned", users=list({*users} - {None}))
        had = {row["user"]: row["bought"] + row["disliked"] for row in rows}
        return marks_by_user(had, users, self.ids)

    def _in_category(self, category: str) -> np.ndarray:
        matches = [category.casefold() in category_levels(name) for name in self._category_names]
        if not any(matches):
            raise NotFoundError(f"There is no category {category!r}.")
        return np.isin(self._categories, np.flatnonzero(matches))

    def _completing(self, given: np.ndarray) -> np.ndarray:
        worn = {SLOTS[slot] for slot in self.slots[given]}
        # What goes with an item of no known slot may be anything.
        open_slots = [worn == {"other"} or all(completes(g, slot) for g in worn) for slot in SLOTS]
        return np.array(open_slots)[self.slots]


def places_in(known: pd.Index, ids: Iterable[str], kind: str) -> np.ndarray:
    """Raises if an id is unknown."""
    wanted = pd.Index(list(ids), dtype=object)
    places = known.get_indexer(wanted)
    if (places < 0).any():
        unknown = [repr(name) for name in wanted[places < 0].unique()]
        raise NotFoundError(f"There is no {kind} {examples(unknown)}. Check the id, or import it.")
    return places


def marks_by_user(
    ids: Mapping[str | None, list[str]], users: Sequence[str | None], known: pd.Index
) -> sparse.csr_array:
    """[users, known]: marks each user's ids."""
    lists = [ids.get(user, []) for user in users]
    places = known.get_indexer(pd.Index([name for names in lists for name in names], dtype=object))
    return marks(
        np.split(places, np.cumsum([len(names) for names in lists], dtype=int))[:-1], len(known)
    )
