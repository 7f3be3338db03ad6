"""One model version over the live graph: retrieve, filter, re-rank, explain."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from graphrec.errors import DatabaseError, InputError
from graphrec.model.activity import Activity
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model, padded
from graphrec.model.ranking import Ranked, final_scores, rank
from graphrec.progress import bar, examples
from graphrec.recommend.activities import Activities
from graphrec.recommend.answers import (
    COLORS_PER_PRODUCT,
    MAX_GIVEN,
    MAX_K,
    Explanation,
    Filters,
    Reason,
    Recommendations,
    Result,
    Scores,
)
from graphrec.recommend.choosing import Cap, Chosen, Order, Pool, choose
from graphrec.recommend.items import read_items
from graphrec.recommend.likeness import Likeness
from graphrec.recommend.memo import Memo
from graphrec.recommend.outfits import Outfits
from graphrec.recommend.reasons import PINNED, Reasons, find_reasons, most_telling
from graphrec.recommend.rulebook import Rulebook, hidden_by, read_rules
from graphrec.recommend.shelf import Shelf
from graphrec.recommend.sieve import Relation, Sieve, left_out, sieve_for
from graphrec.recommend.terms import reasons_from_terms, score_terms
from graphrec.recommend.trends import Trends
from graphrec.store.graph import Graph, Row

_USERS_AT_ONCE = 2_000
_POOLS_KEPT = 64


class Askers(NamedTuple):
    """Users as of this moment."""

    ids: Sequence[str | None]
    activities: Sequence[Activity | None]
    model: Model  # A view that has their tastes.
    numbers: np.ndarray  # Their rows in it; NOBODY for one of whom nothing is known.

    @property
    def personal(self) -> bool:
        return bool((self.numbers != NOBODY).all())


class Recommender:
    """It never changes, so threads may share it. `with_changed` gives its successor."""

    def __init__(self, graph: Graph, model: Model, version: int, activities: Activities) -> None:
        self.graph, self.model, self.version, self.activities = graph, model, version, activities
        rules = read_rules(graph)
        self.shelf = Shelf(graph, activities, read_items(graph).values(), hidden_by(rules))
        self.rules = Rulebook(rules, self.shelf)
        self.numbers = model.item_numbers(self.shelf.place_of)  # The model's row for each place.
        self.likeness, self.trends = Likeness(model), Trends(graph)
        self._pools: Memo[Sieve, Pool] = Memo(_POOLS_KEPT)

    def with_changed(self, item_ids: Collection[str], outfits: bool = True) -> "Recommender":
        """With those items and the rules read again, and the outfits if they may have changed."""
        rules, successor = read_rules(self.graph), copy(self)
        successor.shelf = shelf = self.shelf.with_changed(item_ids, hidden_by(rules))
        moved = shelf.ids is not self.shelf.ids
        if moved:
            successor.numbers = self.model.item_numbers(shelf.place_of)
        if moved or rules != self.rules.all:
            successor.rules = Rulebook(rules, shelf)
        if shelf is not self.shelf:
            successor._pools = Memo(_POOLS_KEPT)
        if outfits or moved:
            vars(successor).pop("outfits", None)
        return successor

    @cached_property
    def outfits(self) -> Outfits:
        return Outfits(self.graph, self.activities, self.shelf, self.model)

    def warm(self) -> None:
        """Read and plan now what a server's first requests would wait for."""
        self.shelf.traits, self.shelf.families, self.shelf.colors, self.outfits  # noqa: B018
        self.trends.weights()
        some = [item.id for item in self.shelf.items[:1]]
        for user, given in product((None, *self.model.user_ids[:1]), ([], some)):
            self.recommend(user, given, Filters(), 1, explained=False)
        for user, given in product((None, ""), ([], some)):
            find_reasons(self.graph, user, given, some)

    def recommend(
        self, user: str | None, given: Sequence[str], filters: Filters, k: int, explained: bool
    ) -> Recommendations:
        askers, places = self.askers([user]), self.given(given)
        if filters.outfits:
            return self._recommend_outfits(askers, places, filters, k, explained)
        [chosen] = self.choose(self.by_model(askers, places), askers, places, filters, k)
        why = self.reasons(askers, places, [place for place, _ in chosen]) if explained else None
        return self.answer(chosen, why, askers, notes=self.notes(askers, places))

    def for_all_users(
        self, given: Sequence[str], filters: Filters, k: int
    ) -> Iterator[pd.DataFrame]:
        """Frames of user_id, rank, id and score, for a part of the users each."""
        users = sorted(self.graph.table("serve/users").id)
        ids = self.outfits.ids if filters.outfits else self.shelf.ids
        with bar("Recommending", len(users), "users") as progress:
            for start in range(0, max(1, len(users)), _USERS_AT_ONCE):
                part = users[start : start + _USERS_AT_ONCE]
                places, scores = self.rank(part, given, filters, k)
                rows, ranks = np.nonzero(places >= 0)
                yield pd.DataFrame(
                    {
                        "user_id": np.array(part, dtype=object)[rows],
                        "rank": ranks + 1,
                        "id": ids[places[rows, ranks]],
                        "score": scores[rows, ranks],
                    }
                )
                progress.update(len(part))

    def rank(
        self, users: Sequence[str | None], given: Sequence[str], filters: Filters, k: int
    ) -> Ranked:
        """For each of the users, the places of their list on the shelf, or among the outfits."""
        askers, places = self.askers(users), self.given(given)
        if filters.outfits:
            lists = self.outfits.choose(self, askers, places, filters, k)
        else:
            lists = self.choose(self.by_model(askers, places), askers, places, filters, k)
        width = max(map(len, lists), default=0)
        found = padded([np.array([place for place, _ in chosen], int) for chosen in lists], width)
        scores = np.zeros(found.shape, np.float32)
        scores[found >= 0] = [score for chosen in lists for _, score in chosen]
        return Ranked(found, scores)

    def score(
        self, users: Sequence[str | None], contexts: Sequence[Sequence[str]], items: Sequence[str]
    ) -> np.ndarray:
        """The final score of each row. With given items and no user, that is the fit alone."""
        contexts, items = list(map(self._named, contexts)), list(map(self.shelf.item_named, items))
        self.shelf.places({*items, *(item for given in contexts for item in given)})
        model = self.model_for(list(dict.fromkeys(users)))
        askers, context = model.user_numbers(users), model.context_numbers(contexts)
        fit_alone = np.array([not u and len(c) > 0 for u, c in zip(users, contexts, strict=True)])
        candidates = model.item_numbers(items)[:, None]
        return final_scores(model, askers, context, candidates, fit_alone)[:, 0]

    def scores(self, items: Sequence[str], user: str | None, given: Sequence[str]) -> Scores:
        """Like `score`, for one user and context."""
        if isinstance(items, str) or len(items) > MAX_K:
            raise InputError(f"Give at most {MAX_K:,} items to score, as a list of ids.")
        askers, places = self.askers([user]), self.given(given)
        numbers = self.numbers[self.shelf.places(map(self.shelf.item_named, items))]
        query = askers.model, askers.numbers, self.context(places), numbers[None]
        fit_alone = np.array([not user and len(places) > 0])
        scores = final_scores(*query, fit_alone)[0].tolist() if items else []
        return Scores(scores, self.version, askers.personal, self.graph.down)

    def explain(self, item: str, user: str | None, given: Sequence[str]) -> Explanation:
        askers, places, [place] = self.askers([user]), self.given(given), self.given([item])
        context, number = self.context(places), self.numbers[[place]]
        terms = score_terms(askers.model, askers.numbers, context, number)
        if adjustment := float(self.rules.adjustments[place]):
            terms["rules"] = adjustment
        [reasons], degraded = self._evidence(askers, places, [place], paths=True)
        reasons = [PINNED, *reasons] if place in self.rules.pins else reasons
        item, title = self.shelf.items[place].id, self.shelf.items[place].title
        facts = self.version, askers.personal, degraded
        return Explanation(item, title, float(sum(terms.values())), terms, reasons, *facts)

    def details(self, items: list[str]) -> dict[str, Row]:
        return {name: self.shelf.items[self.shelf.place_of[name]]._asdict() for name in items}

    # The steps that every list is made of.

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
        context = self.context(given)
        return lambda rows, pool, barred, k: rank(
            askers.model,
            askers.numbers[rows],
            context.repeat(len(rows), 0),
            pool.numbers,
            barred,
            k,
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
            pool = self._pools.get(
                sieve, lambda _: self._pool(np.flatnonzero(shelf.passing(sieve)))
            )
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

    def _recommend_outfits(
        self, askers: Askers, given: np.ndarray, filters: Filters, k: int, explained: bool
    ) -> Recommendations:
        outfits = self.outfits
        [chosen] = outfits.choose(self, askers, given, filters, k)
        pieces = [outfits.pieces_of(place) for place, _ in chosen]
        places = sorted({place for worn in pieces for place in worn})
        why = self.reasons(askers, given, places) if explained else None
        told = dict(zip(places, why.texts, strict=True)) if why else {}
        notes, degraded = self.notes(askers, given), bool(why and why.degraded)
        answer = self.answer([], None, askers, notes=notes, degraded=degraded)
        for (place, score), worn in zip(chosen, pieces, strict=True):
            reasons = most_telling([told.get(piece, []) for piece in worn])
            answer.results.append(outfits.result(self.shelf, place, score, reasons))
        return answer

    def _pool(self, places: np.ndarray) -> Pool:
        return Pool(places, self.numbers[places])

    def _named(self, items: Sequence[str]) -> list[str]:
        if isinstance(items, str):
            raise InputError(f"Give items as a list of ids, such as [{items!r}].")
        if len(items) > MAX_GIVEN:
            raise InputError(f"At most {MAX_GIVEN} items can be given at once.")
        return list(dict.fromkeys(map(self.shelf.item_named, items)))
