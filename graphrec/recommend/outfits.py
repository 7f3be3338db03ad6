"""The shop's outfits as they are now, and ranking them for users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.errors import InputError
from graphrec.model.evidence import counts, shares
from graphrec.model.factors import NOBODY, OUTFIT
from graphrec.model.model import Model
from graphrec.model.ranking import Ranked, rank
from graphrec.recommend.answers import Filters
from graphrec.recommend.shelf import Shelf, marks_by_user, places_in
from graphrec.store.graph import Graph


class Outfits:
    """Outfits are known by their place in `ids`."""

    def __init__(self, graph: Graph, shelf: Shelf, model: Model) -> None:
        self._graph, self._shelf = graph, shelf
        rows = graph.table("export/outfits").explode("items")
        rows = rows.assign(item=shelf.ids.get_indexer(rows["items"])).query("item >= 0")
        outfit, ids = pd.factorize(rows.id, sort=True)
        self.ids = pd.Index(ids, dtype=object)
        self.pieces = counts(outfit, rows["item"].to_numpy(), (len(ids), len(shelf.ids)))
        self.model = model if model.outfit_ids else self._as_means_of_pieces(model)
        self.numbers = self.model.outfit_numbers(self.ids)

    def items_of(self, outfit: str) -> list[str]:
        places = self.pieces[[self.ids.get_loc(outfit)]].indices
        return list(self._shelf.ids[places[np.argsort(self._shelf.slots[places], kind="stable")]])

    def allowed(self, given: np.ndarray, filters: Filters) -> np.ndarray:
        """The places of the outfits that hold the given items, and can be bought whole."""
        if filters.slot or filters.category:
            raise InputError("Outfits have no slot or category. Leave that filter out.")
        shelf = self._shelf
        unfit = ~(shelf.for_sale & shelf.wearable_with(given[:0], filters))
        passes = (self.pieces @ unfit == 0) & (self.pieces[:, given].sum(1) == len(given))
        return np.flatnonzero(passes & filters.admit(self.pieces @ shelf.prices, self._places))

    def owned(self, users: Sequence[str | None]) -> sparse.csr_array:
        """[users, places]: what each has liked, disliked, bought or made, as of this moment."""
        rows = self._graph.read("serve/known_outfits", users=list({*users} - {None}))
        return marks_by_user({row["user"]: row["outfits"] for row in rows}, users, self.ids)

    def rank(
        self, users: np.ndarray, places: np.ndarray, barred: sparse.csr_array, k: int
    ) -> Ranked:
        return rank(
            self.model, users, np.full((len(users), 1), NOBODY), self.numbers[places], barred, k
        )

    def _places(self, ids: Sequence[str]) -> np.ndarray:
        return places_in(self.ids, ids, "outfit")

    def _as_means_of_pieces(self, model: Model) -> Model:
        """Where nobody has reacted to an outfit, one is as good as its pieces on average."""
        means, items = shares(self.pieces), model.item_numbers(self._shelf.ids)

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
        )
