"""The shop's public outfits, and ranking them for users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.domain import total_price
from graphrec.errors import InputError
from graphrec.model.evidence import counts, shares
from graphrec.model.factors import NOBODY, OUTFIT
from graphrec.model.model import Model
from graphrec.model.ranking import Ranked, marks
from graphrec.recommend.activities import Activities
from graphrec.recommend.answers import Filters, Result
from graphrec.recommend.choosing import Chosen, Pool, Steering, choose
from graphrec.recommend.rulebook import Rulebook
from graphrec.recommend.shelf import Shelf, places_in
from graphrec.recommend.sieve import Sieve, within
from graphrec.recommend.steps import Askers, Steps
from graphrec.store.graph import Graph


class Outfits:
    """Outfits are known by their place in `ids`. They outlive changes of stock and price."""

    def __init__(self, graph: Graph, activities: Activities, shelf: Shelf, model: Model) -> None:
        self._activities, self._slots = activities, shelf.slots
        rows = graph.table("export/outfits").explode("items")
        rows = rows.assign(item=shelf.ids.get_indexer(rows["items"])).query("item >= 0")
        outfit, ids = pd.factorize(rows.id, sort=True)
        self.ids = pd.Index(ids, dtype=object)
        self._place_of = {name: place for place, name in enumerate(self.ids)}
        self.pieces = counts(outfit, rows["item"].to_numpy(), (len(ids), len(shelf.ids)))
        self._learned = bool(model.outfit_ids)
        items = model.item_numbers(shelf.place_of)
        self.model = model if self._learned else self._as_means_of_pieces(model, items)
        self.numbers = self.model.outfit_numbers(self.ids)

    def pieces_of(self, outfit: int) -> list[int]:
        """Their places on the shelf, in the order of the slots."""
        places = self.pieces.indices[slice(*self.pieces.indptr[outfit : outfit + 2])]
        return sorted(places.tolist(), key=self._slots.__getitem__)

    def owned(self, users: Sequence[str | None]) -> sparse.csr_array:
        """[users, places]: what each has liked, disliked, bought or made, as of this moment."""
        return marks([np.array(known, int) for known in self._known(users)], len(self.ids))

    def choose(
        self, source: Steps, askers: Askers, given: np.ndarray, filters: Filters, k: int
    ) -> list[Chosen]:
        places = self._allowed(source.shelf, source.rules, given, filters)
        barred = [[]] * len(askers.ids) if filters.include_owned else self._known(askers.ids)
        model = askers.model
        if not self._learned:
            tastes = {name: getattr(model.factors, name) for name in ("users", "user_bias")}
            model = replace(self.model, factors=replace(self.model.factors, **tastes))

        def order(rows: np.ndarray, pool: Pool, closed: sparse.csr_array, depth: int) -> Ranked:
            no_context = np.full((len(rows), 1), NOBODY)
            asked = askers.numbers[rows], no_context
            return askers.ranking(model, *asked, pool.numbers, closed, depth)

        pool = Pool(places, self.numbers[places])
        steering = Steering(self.pieces @ source.rules.adjustments)
        return choose(order, pool, barred, steering, None, k)

    def result(self, shelf: Shelf, outfit: int, score: float, reasons: list[str]) -> Result:
        pieces = [shelf.items[place] for place in self.pieces_of(outfit)]
        price, currency = total_price(pieces)
        return Result(
            id=self.ids[outfit],
            title=" + ".join(piece.title for piece in pieces if piece.title) or None,
            slot="outfit",
            category=None,
            price=price,
            currency=currency,
            score=score,
            reasons=reasons,
            items=[piece.id for piece in pieces],
        )

    def _allowed(
        self, shelf: Shelf, rules: Rulebook, given: np.ndarray, filters: Filters
    ) -> np.ndarray:
        """The places of the outfits that hold the given items, and can be bought whole."""
        if filters.slot or filters.category:
            raise InputError("Outfits have no slot or category. Leave that filter out.")
        audiences = frozenset(filter(None, [filters.audience]))
        passes = self.pieces @ ~shelf.passing(Sieve(audiences=audiences, sizes=filters.sizes)) == 0
        passes &= within((self.pieces @ shelf.prices).round(6), *filters.prices)
        if filters.prices != (None, None):
            passes &= self._in_one_currency(shelf)
        if filters.attributes:
            passes &= (
                self.pieces @ shelf.passing(Sieve(attributes=frozenset(filters.attributes))) > 0
            )
        if len(given):
            passes &= self.pieces[:, given].sum(1) == len(given)
        for apart in filter(None, rules.apart):
            passes &= self.pieces[:, apart].sum(1) < 2
        passes[self._places(filters.exclude)] = False
        places = np.flatnonzero(passes)
        return (
            places if filters.only is None else np.intersect1d(places, self._places(filters.only))
        )

    def _known(self, users: Sequence[str | None]) -> list[list[int]]:
        known, place_of = self._activities.outfits_of(users), self._place_of
        return [[place_of[name] for name in names if name in place_of] for names in known]

    def _in_one_currency(self, shelf: Shelf) -> np.ndarray:
        """Marks the outfits whose prices can be added up."""
        currencies = np.array([item.currency or "" for item in shelf.items])
        uses = (self.pieces @ (currencies == name) > 0 for name in {*currencies.tolist()} - {""})
        return sum(uses, np.zeros(len(self.ids))) <= 1

    def _places(self, ids: Sequence[str]) -> np.ndarray:
        return places_in(self._place_of, ids, "outfit")

    def _as_means_of_pieces(self, model: Model, items: np.ndarray) -> Model:
        """Where nobody has reacted to an outfit, one is as good as its pieces on average."""
        means = shares(self.pieces)

        def averaged(table: np.ndarray) -> np.ndarray:
            return np.concatenate([means @ table[items], table[NOBODY:]])

        factors = replace(
            model.factors,
            items=averaged(model.factors.items),
            item_bias=averaged(model.factors.item_bias),
            set_attention=averaged(model.factors.set_attention),
            set_values=averaged(model.factors.set_values),
            slots=np.full(len(self.ids) + 1, OUTFIT),
        )
        return replace(
            model,
            item_ids=[],
            outfit_ids=list(self.ids),
            factors=factors,
            uses=averaged(model.uses),
            prior=averaged(model.prior),
            prior_weights={"outfits": model.prior_weights.get("for_user", 1)},
            rankers={},
            history=None,
            tastes=None,
            sketch=None,
        )
