"""Pages of the catalogue: search, filters and one item's details."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from graphrec.domain import AUDIENCES, KINDS, SLOTS
from graphrec.errors import InputError, NotFoundError
from graphrec.paging import Page, window
from graphrec.recommend.answers import COLORS_PER_PRODUCT, Filters, Result
from graphrec.shopping.directory import FACETS, Directory
from graphrec.shopping.sizes import Size, chart_order, read_sizes
from graphrec.writes.ids import UserIds

if TYPE_CHECKING:
    from graphrec.recommend.live import Live
    from graphrec.recommend.recommender import Recommender
    from graphrec.workspace import Workspace

SORTS = ("for_you", "newest", "cheapest", "dearest")
MAX_TEXT = 200
_RANKED = 96  # The model orders this many; the rest follow, newest first.
_MIXED = 1_000  # The same for a stranger, so as to reach the less popular slots.
_MOST_CHOICES = 40
_MOST_COLORS = 12


@dataclass(frozen=True)
class Search:
    text: str = ""
    facets: Mapping[str, str] = field(default_factory=dict)  # {"slot": "top", "color": "blues"}
    max_price: float | None = None
    sort: str = "for_you"

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT:
            raise InputError(f"Search for at most {MAX_TEXT} characters.")
        if self.sort not in SORTS:
            raise InputError(f"Sort by one of {', '.join(SORTS)}.")
        if not {*self.facets} <= {*FACETS}:
            raise InputError(f"Filter by {', '.join(FACETS)}.")


@dataclass(frozen=True)
class Listing:
    page: Page[Result]
    choices: dict[str, dict[str, int]]  # For each facet, how many items each value would leave.
    priced: bool  # Whether the shop has prices.


@dataclass(frozen=True)
class Details:
    item: Result
    description: str | None
    brand: str | None
    audience: str | None
    attributes: list[tuple[str, str]]  # Kind and name.
    sizes: list[Size]
    colors: list[Result]  # The product's items, this one among them.
    for_sale: bool
    opinion: str | None  # The user's: like or dislike.


class Browse:
    """It works on the recommender's shelf, so it shows just what a list could."""

    def __init__(self, workspace: Workspace, live: Live) -> None:
        self._workspace, self._live, self._ids = workspace, live, UserIds(workspace)
        self._latest: Directory | None = None

    def search(
        self, search: Search, user: str | None = None, page: int = 1, size: int = 24
    ) -> Listing:
        recommender, skip = self._live.recommender(), window(page, size)["skip"]
        shelf, directory = recommender.shelf, self._directory(recommender)
        found = shelf.for_sale & directory.matching(search.text)
        if search.max_price is not None:
            found &= shelf.prices <= search.max_price
        masks = {facet: directory.having(facet, value) for facet, value in search.facets.items()}
        choices = {
            facet: _choices(directory, facet, _all(found, masks, but=facet)) for facet in FACETS
        }
        places = directory.newest_first[_all(found, masks)[directory.newest_first]]
        user = user and self._ids.stored(user)
        shown = _sorted(recommender, places, search.sort, user)[skip : skip + size]
        entries = recommender.results(shown, [0.0] * len(shown))
        priced = bool(np.isfinite(shelf.prices).any())
        return Listing(Page(entries, len(places), page, size), choices, priced)

    def departments(self) -> list[str]:
        """The audiences that have at least a twentieth of the items for sale."""
        shelf = self._live.recommender().shelf
        audiences = shelf.audiences[shelf.for_sale]
        return [name for name in AUDIENCES if 20 * (audiences == name).sum() > len(audiences)]

    def for_sale(self, ids: Iterable[str]) -> list[Result]:
        """Those of the items that can be bought now, each once."""
        shelf = self._live.recommender().shelf
        places = (shelf.place_of[id] for id in dict.fromkeys(ids) if id in shelf.place_of)
        return [shelf.result(place, 0.0, []) for place in places if shelf.for_sale[place]]

    def details(self, item: str, user: str | None = None) -> Details:
        """A sold-out item has details too; a hidden one has none."""
        recommender, graph = self._live.recommender(), self._workspace.graph
        user = user and self._ids.stored(user)
        shelf, rows = recommender.shelf, graph.read("shopping/item", item=item, user=user)
        if not rows or item not in shelf.place_of or shelf.hidden[shelf.place_of[item]]:
            raise NotFoundError("This item is not in the shop, or not any more.")
        [row], place = rows, shelf.place_of[item]
        siblings = shelf.colors.get(shelf.items[place].product or "", [])
        colors = [other for other in siblings if shelf.for_sale[other] or other == place]
        return Details(
            item=shelf.result(place, 0.0, []),
            description=row["description"],
            brand=row["brand"],
            audience=shelf.items[place].audience,
            attributes=[(k, name) for k in KINDS for kind, name in row["attributes"] if kind == k],
            sizes=read_sizes(graph.read, [item])[item],
            colors=[shelf.result(other, 0.0, []) for other in colors[:_MOST_COLORS]],
            for_sale=bool(shelf.for_sale[place]),
            opinion=row["opinion"],
        )

    def _directory(self, recommender: Recommender) -> Directory:
        latest, shelf = self._latest, recommender.shelf
        directory = self._latest = latest.for_shelf(shelf) if latest else Directory(shelf)
        return directory


def _all(found: np.ndarray, masks: Mapping[str, np.ndarray], but: str = "") -> np.ndarray:
    return np.logical_and.reduce([found, *(mask for name, mask in masks.items() if name != but)])


def _choices(directory: Directory, facet: str, found: np.ndarray) -> dict[str, int]:
    """The commonest values, in the order in which a shopper looks for them."""
    counts = {value: int(found[places].sum()) for value, places in directory.facets[facet].items()}
    common = sorted(filter(counts.get, counts), key=lambda value: -counts[value])[:_MOST_CHOICES]
    if facet in ("audience", "slot"):
        common = [value for value in (*AUDIENCES, *SLOTS) if value in common]
    elif facet == "size":
        common.sort(key=chart_order)
    elif facet == "category":
        common.sort()
    return {value: counts[value] for value in common}


def _sorted(
    recommender: Recommender, newest: np.ndarray, sort: str, user: str | None
) -> np.ndarray:
    shelf = recommender.shelf
    if sort in ("cheapest", "dearest"):
        prices = shelf.prices[newest] * (1 if sort == "cheapest" else -1)
        return newest[np.argsort(prices, kind="stable")]  # NaN sorts last.
    if sort == "newest" or not len(newest):
        return newest
    filters = Filters(only=recommender.ids(newest.tolist()), per_product=COLORS_PER_PRODUCT)
    personal = recommender.askers([user]).personal
    best = recommender.recommend(user, (), filters, _RANKED if personal else _MIXED, False).results
    first = shelf.places(result.id for result in best)
    first = first if personal else _slots_in_turn(recommender, first)
    return np.concatenate([first, newest[~np.isin(newest, first)]])


def _slots_in_turn(recommender: Recommender, places: np.ndarray) -> np.ndarray:
    """Earrings are in more looks than any dress, and would fill a stranger's first page."""
    turns = pd.Series(places).groupby(recommender.shelf.slots[places]).cumcount().to_numpy(float)
    turns = np.where(recommender.rules.adjustments[places] < 0, np.inf, turns)
    turns[np.isin(places, list(recommender.rules.pins))] = -1
    return places[turns.argsort(kind="stable")]
