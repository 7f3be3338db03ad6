"""The steps that every list is made of: who asks, what may be chosen, and why."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from graphrec.errors import DatabaseError, InputError
from graphrec.model.activity import Activity
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import Ranked, rank
from graphrec.progress import examples
from graphrec.recommend.activities import Activities
from graphrec.recommend.answers import (
    COLORS_PER_PRODUCT,
    MAX_GIVEN,
    Filters,
    Reason,
    Recommendations,
    Result,
)
from graphrec.recommend.choosing import Cap, Chosen, Order, Pool, choose
from graphrec.recommend.items import read_items
from graphrec.recommend.likeness import Likeness
from graphrec.recommend.memo import Memo
from graphrec.recommend.reasons import PINNED, Reasons, find_reasons, most_telling
from graphrec.recommend.rulebook import Rulebook, hidden_by, read_rules
from graphrec.recommend.shelf import Shelf
from graphrec.recommend.sieve import Relation, Sieve, left_out, sieve_for
from graphrec.recommend.terms import reasons_from_terms
from graphrec.recommend.trends import Trends
from graphrec.store.graph import Graph

_POOLS_KEPT = 64
_NOT_LEARNED = "Lists are not learned yet. Import outfits or orders, and train again."


Ranking = Callable[..., Ranked]  # `rank`, or a quicker way to its result.


class Askers(NamedTuple):
    """Users as of this moment."""

    ids: Sequence[str | None]
    activities: Sequence[Activity | None]
    model: Model  # A view that has their tastes.
    numbers: np.ndarray  # Their rows in it; NOBODY for one of whom nothing is known.
    ranking: Ranking = rank

    @property
    def personal(self) -> bool:
        return bool((self.numbers != NOBODY).all())

    def only(self, row: int) -> "Askers":
        one = slice(row, row + 1)
        return Askers(self.ids[one], self.activities[one], self.model, self.numbers[one])


class Steps:
    """One model version, with the shelf and the rules as they were at one moment."""

    def __init__(self, graph: Graph, model: Model, version: int, activities: Activities) -> None:
        self.graph, self.model, self.version, self.activities = graph, model, version, activities
        rules = read_rules(graph)
        self.shelf = Shelf(graph, activities, read_items(graph).values(), hidden_by(rules))
        self.rules = Rulebook(rules, self.shelf)
        self.numbers = model.item_numbers(self.shelf.place_of)  # The model's row for each place.
        self.likeness, self.trends = Likeness(model), Trends(graph)
        self._pools: Memo[Sieve, Pool] = Memo(_POOLS_KEPT)

    def askers(self, users: Sequence[str | None]) -> Askers:
        users = [user or None for user in users]
        activities = self.activities.of(users)
        model = self.model.knowing(users, activities) if any(users) else self.model
        return Askers(users, activities, model, model.user_numbers(users))

    def model_for(self, users: Sequence[str | None]) -> Model:
        """A view of the model in which these users have their tastes as of now."""
        return self.askers(users).model

    def given(self, items: Sequence[str]) -> np.ndarray:
        """The places of the items that a caller names, each once."""
        return self.shelf.places(self._named(items))

    def ids(self, places: Sequence[int] | np.ndarray) -> list[str]:
        return [self.shelf.items[place].id for place in places]

    def context(self, given: np.ndarray) -> np.ndarray:
        """[1, c]: the model's rows."""
        return self.numbers[given][None] if len(given) else np.array([[NOBODY]])

    def by_model(self, askers: Askers, given: np.ndarray) -> Order:
        model, users, context = askers.model, askers.numbers, self.context(given)
        return lambda rows, pool, barred, k: askers.ranking(
            model, users[rows], context.repeat(len(rows), 0), pool.numbers, barred, k
        )

    def choose(
        self,
        order: Order,
        askers: Askers,
        given: np.ndarray,
        filters: Filters,
        k: int,
        relation: Relation = "completes",
    ) -> list[Chosen]:
        """Each asker's list in that order, under the filters, the rules and the cap on colors."""
        shelf, sieve = self.shelf, sieve_for(self.shelf, given, filters, relation)
        if filters.only is None:
            pool = self._pools.get(sieve, self._passing)
        else:
            subset = np.unique(shelf.places(filters.only))
            pool = self._pool(subset[shelf.passing(sieve)[subset]])
        common = left_out(shelf, given, filters, relation) + self.rules.never_with(given).tolist()
        barred = [
            common if filters.include_owned else common + shelf.had(activity)
            for activity in askers.activities
        ]
        most, strict = filters.per_product, filters.per_product is not None
        if not strict and filters.only is None:
            most = COLORS_PER_PRODUCT
        cap = Cap(shelf.products, most, strict) if most else None
        return choose(order, pool, barred, self.rules.steering, cap, k)

    def reasons(self, askers: Askers, given: np.ndarray, places: Sequence[int]) -> Reasons:
        """From the graph, in one query. Where it has none or is out of reach, from the score."""
        found, degraded = self._evidence(askers, given, places, paths=False)
        return Reasons([[reason.text for reason in reasons] for reasons in found], degraded)

    def results(self, places: Sequence[int] | np.ndarray, scores: Sequence[float]) -> list[Result]:
        """Without reasons, and with no query."""
        pairs = zip(places, scores, strict=True)
        return [self.shelf.result(place, float(score), []) for place, score in pairs]

    def answer(
        self,
        chosen: Chosen,
        why: Reasons | None,
        askers: Askers,
        *,
        notes: Sequence[str] = (),
        personal: bool = True,
        degraded: bool = False,
    ) -> Recommendations:
        """`personal` is whether this kind of list follows a user's taste at all."""
        results = []
        for n, (place, score) in enumerate(chosen):
            pinned = [PINNED.text] if place in self.rules.pins else []
            reasons = most_telling([pinned + why.texts[n]]) if why else []
            results.append(self.shelf.result(place, score, reasons))
        personal = personal and askers.personal
        degraded = degraded or self.graph.down or bool(why and why.degraded)
        signals = self.model.card.signals
        return Recommendations(results, self.version, personal, signals, list(notes), degraded)

    def notes(self, askers: Askers, given: np.ndarray) -> list[str]:
        unlearned = [] if self.model.card.learned else [_NOT_LEARNED]
        return unlearned + self.unknowns(askers, given)

    def unknowns(self, askers: Askers, given: np.ndarray) -> list[str]:
        """Notes on a user or given items that the model knows nothing of."""
        notes = []
        if askers.ids[0] is not None and not askers.personal:
            notes.append("Nothing is known of this user's taste, so this is not personal.")
        if new := self.ids([place for place in given if self.numbers[place] == NOBODY]):
            notes.append(
                f"The model knows nothing of {examples(new)}. Run `graphrec models refresh`."
            )
        return notes

    def _evidence(
        self, askers: Askers, given: np.ndarray, places: Sequence[int], paths: bool
    ) -> tuple[list[list[Reason]], bool]:
        ids, degraded = self.ids(places), False
        user = askers.ids[0] if askers.activities[0] else None
        try:
            found = find_reasons(self.graph, user, self.ids(given), ids, paths)
        except DatabaseError:
            found, degraded = {}, True
        if lacking := [name for name in ids if not found.get(name)]:
            items = self.numbers[self.shelf.places(lacking)]
            terms = reasons_from_terms(askers.model, askers.numbers, self.context(given), items)
            found |= {name: [reason] for name, reason in zip(lacking, terms, strict=True)}
        return [found[name] for name in ids], degraded

    def _with_items(self, item_ids: Collection[str]) -> Self:
        rules, successor = read_rules(self.graph), copy(self)
        successor.shelf = shelf = self.shelf.with_changed(item_ids, hidden_by(rules))
        moved = shelf.ids is not self.shelf.ids
        if moved:
            successor.numbers = self.model.item_numbers(shelf.place_of)
        if moved or rules != self.rules.all:
            successor.rules = Rulebook(rules, shelf)
        if shelf is not self.shelf:
            successor._pools = Memo(_POOLS_KEPT)
        return successor

    def _passing(self, sieve: Sieve) -> Pool:
        return self._pool(np.flatnonzero(self.shelf.passing(sieve)))

    def _pool(self, places: np.ndarray) -> Pool:
        return Pool(places, self.numbers[places])

    def _named(self, items: Sequence[str]) -> list[str]:
        if isinstance(items, str):
            raise InputError(f"Give items as a list of ids, such as [{items!r}].")
        if len(items) > MAX_GIVEN:
            raise InputError(f"At most {MAX_GIVEN} items can be given at once.")
        return list(dict.fromkeys(map(self.shelf.item_named, items)))
