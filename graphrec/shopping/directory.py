"""The shelf as a shopper searches it: by words, and by the values of a few facets."""

import re
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cached_property, lru_cache

import numpy as np

from graphrec.domain import SLOTS, item_name
from graphrec.enrich.words import clean
from graphrec.recommend.shelf import Shelf

FACETS = ("audience", "slot", "category", "color", "pattern", "size")

_PLURAL = re.compile(r"(?<=ss)es$|(?<=\w{3})s$")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]")  # Thai, Japanese, Chinese.
_MAX_WORDS = 10


class Directory:
    """Each column is worked out on first use. Masks and places are the shelf's."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def for_shelf(self, shelf: Shelf) -> "Directory":
        """Stock and prices change all day, and are no reason to work the columns out again."""
        if shelf is self.shelf:
            return self
        if not _described_alike(self.shelf, shelf):
            return Directory(shelf)
        directory = copy(self)
        directory.shelf = shelf
        return directory

    def matching(self, text: str) -> np.ndarray:
        """Marks the items in whose title, category or attributes each word starts a word."""
        passes = np.ones(len(self.shelf.items), bool)
        if not text.strip():
            return passes
        needles = [
            word if _UNSPACED.search(word) else f" {_PLURAL.sub('', word)}"
            for word in clean(text).split()[:_MAX_WORDS]
        ]
        passes &= bool(needles)
        for needle in needles:
            passes &= np.array([needle in words for words in self._words], bool)
        if (place := self.shelf.place_of.get(text.strip())) is not None:
            passes[place] = True
        return passes

    def having(self, facet: str, value: str) -> np.ndarray:
        passes = np.zeros(len(self.shelf.items), bool)
        passes[self.facets[facet].get(value, [])] = True
        # What is for no audience in particular is for each.
        return passes | (self.shelf.audiences == "") if facet == "audience" else passes

    @cached_property
    def facets(self) -> dict[str, dict[str, np.ndarray]]:
        """For each facet, the places of each of its values."""
        shelf, places = self.shelf, defaultdict(list)
        columns = shelf.items, shelf.slots.tolist(), shelf.traits_by_place()
        for place, (item, slot, traits) in enumerate(zip(*columns, strict=True)):
            places["audience", item.audience].append(place)
            places["slot", SLOTS[slot]].append(place)
            places["category", item_name(None, item.category or "")].append(place)
            for size in traits.sizes_in_stock:
                places["size", size].append(place)
            for attribute in traits.attributes:
                places[attribute.partition(":")[0], shelf.families.get(attribute)].append(place)
        return {
            facet: {
                value: np.unique(found)
                for (kind, value), found in places.items()
                if kind == facet and value
            }
            for facet in FACETS
        }

    @cached_property
    def newest_first(self) -> np.ndarray:
        """All places. Among items of one date, those with a photo come first."""
        items = self.shelf.items
        unseen = [item.photo is None for item in items]
        return np.lexsort((unseen, [-(item.listed_at or 0) for item in items]))

    @cached_property
    def _words(self) -> list[str]:
        shelf = self.shelf
        return [
            _spaced(item.title or "")
            + _spaced(item_name(None, item.category or ""))
            + "".join(map(_spaced, self._names(traits.attributes)))
            for item, traits in zip(shelf.items, shelf.traits_by_place(), strict=True)
        ]

    def _names(self, attributes: Iterable[str]) -> Iterable[str]:
        for attribute in attributes:
            kind, _, name = attribute.partition(":")
            if kind in ("color", "pattern"):  # "Shirt" must not find all with a shirt collar.
                yield from (name, self.shelf.families.get(attribute, ""))


def _described_alike(old: Shelf, new: Shelf) -> bool:
    """Shelves share `place_of` while no item's identity changes, and `traits` while none do."""
    return (
        old.place_of is new.place_of
        and old.traits is new.traits
        and all(
            a is b or (a.title, a.photo) == (b.title, b.photo)
            for a, b in zip(old.items, new.items, strict=True)
        )
    )


@lru_cache(maxsize=200_000)
def _spaced(text: str) -> str:
    return f" {clean(text)}"
