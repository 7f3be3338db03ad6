"""The shelf as looks see it: with the stylist, the scores and the shop's shapes."""

from collections import Counter
from functools import cached_property

import numpy as np

from graphrec.domain import SLOTS, item_name
from graphrec.errors import UnreachableError
from graphrec.looks.scoring import Scoring
from graphrec.looks.shapes import SHOES, Shapes
from graphrec.looks.stylist import Stylist
from graphrec.looks.traits import Cloth, Cut, read_cloth, read_cut
from graphrec.recommend.items import Traits
from graphrec.recommend.memo import Memo
from graphrec.recommend.recommender import Recommender

_SIZES_KEPT = 64
_TELLING = ("design", "pattern", "sleeve_length")  # The attributes that hint at season or occasion.


class Rack:
    """Pieces are known by their place on the shelf. It never changes, so threads may share it."""

    def __init__(self, recommender: Recommender, before: "Rack | None" = None) -> None:
        """What does not depend on stock and prices, which change all day, is kept from `before`."""
        self.recommender, self.shelf = recommender, recommender.shelf
        self.slots = self.shelf.slots
        self.is_whole = True  # Unless the database was out of reach.
        self.traits = self._read_traits()
        self._words = [
            (i.title, t.attributes) for i, t in zip(self.shelf.items, self.traits, strict=True)
        ]
        if before and before._holds_the_same(self):
            self.shapes: Shapes = before.shapes
            self.scoring: Scoring = before.scoring
        else:
            self.shapes = self._read_shapes(before)
            self.scoring = Scoring(recommender.model, recommender.numbers, self._read_stylist())
        self.stylist = self.scoring.stylist
        # Items of no known product each count as one.
        products = self.shelf.products
        self._products = np.where(products < 0, -1 - np.arange(len(products)), products)
        self._audiences = np.unique(np.append(self.shelf.audiences, ""), return_inverse=True)[1]
        self._ruled = np.zeros(len(products), bool)
        self._ruled[[place for group in recommender.rules.apart for place in group]] = True
        self._sized: Memo[frozenset[str], np.ndarray] = Memo(_SIZES_KEPT)

    @cached_property
    def currencies(self) -> np.ndarray:
        """Empty where the catalogue names none, which is taken for any."""
        return np.array([item.currency or "" for item in self.shelf.items], str)

    @cached_property
    def usual_currency(self) -> str:
        named = Counter(self.currencies[self.currencies != ""].tolist())
        return max(sorted(named), key=named.__getitem__, default="")

    def name(self, place: int) -> str:
        item = self.shelf.items[place]
        name, color = item_name(item.title, item.category or ""), self.stylist.cloths[place].color
        return name if item.title else f"{color} {name.lower()}".strip() if name else item.id

    def same_product(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        return self._products[these, None] == self._products[those]

    def mixed_audiences(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        a, b = self._audiences[these, None], self._audiences[those]
        return (a != b) & (a > 0) & (b > 0)

    def share_an_audience(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """[these]: marks each whose audience goes with that of at least one of those."""
        _, one_of_each = np.unique(self._audiences[those], return_index=True)
        return np.count_nonzero(~self.mixed_audiences(these, those[one_of_each]), axis=1) > 0

    def kept_apart(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        marks = np.zeros((len(these), len(those)), bool)
        for row in np.flatnonzero(self._ruled[these]):
            marks[row] = np.isin(those, self.recommender.rules.never_with([these[row]]))
        return marks

    def conflicts(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """[these, those]: marks the pairs that no look may hold, whatever their slots."""
        marks = self.same_product(these, those) | self.mixed_audiences(these, those)
        return marks | self.kept_apart(these, those)

    def can_join(self, pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Marks those of the places that the rules let into a look with the pieces."""
        has_room = self.shapes.open_beside(self.slots[pieces].tolist())[self.slots[places]]
        return has_room & ~self.conflicts(pieces, places).any(0)

    def sized_otherwise(self, sizes: frozenset[str]) -> np.ndarray:
        """Marks the shoes, bags and accessories whose whole kind is made in other sizes."""

        def marks(_: object) -> np.ndarray:
            kinds = self.stylist.kinds
            return (self.slots >= SHOES) & ~np.isin(kinds, kinds[self.shelf.offered_in(sizes)])

        return self._sized.get(sizes, marks)

    def _holds_the_same(self, other: "Rack") -> bool:
        is_same_model = self.recommender.model is other.recommender.model
        is_same_shelf = self.shelf.ids is other.shelf.ids and self._words == other._words
        return self.is_whole and is_same_model and is_same_shelf

    def _read_traits(self) -> list[Traits]:
        try:
            return self.shelf.traits_by_place()
        except UnreachableError:
            self.is_whole = False
            return [Traits()] * len(self.slots)

    def _read_shapes(self, before: "Rack | None") -> Shapes:
        try:
            rows = self.recommender.graph.read("looks/shapes")
        except UnreachableError:
            self.is_whole = False
            return before.shapes if before else Shapes([])
        return Shapes(
            [SLOTS.index(slot) for slot in row["slots"] if slot in SLOTS]
            for row in rows
            for _ in range(row["looks"])
        )

    def _read_stylist(self) -> Stylist:
        cuts: list[Cut] = []
        cloths: list[Cloth] = []
        for item, slot, traits in zip(self.shelf.items, self.slots, self.traits, strict=True):
            values = dict(attribute.split(":", 1) for attribute in traits.attributes)
            telling = tuple(values[kind] for kind in _TELLING if kind in values)
            words = item.category or "", item.title or ""
            cuts.append(read_cut(SLOTS[slot], *words, telling, item.audience or ""))
            cloths.append(read_cloth(values.get("color", ""), values.get("pattern", "")))
        return Stylist(cuts, cloths)
