"""One model version over the live graph: lists, scores and explanations."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from graphrec.errors import InputError
from graphrec.model.model import padded
from graphrec.model.ranking import Ranked, final_scores, rank, score_rows
from graphrec.progress import bar
from graphrec.recommend.answers import (
    MAX_K,
    Explanation,
    Filters,
    Recommendations,
    Scores,
)
from graphrec.recommend.choosing import Chosen
from graphrec.recommend.outfits import Outfits
from graphrec.recommend.reasons import PINNED, find_reasons, most_telling
from graphrec.recommend.steps import Askers, Ranking, Steps
from graphrec.recommend.terms import score_terms
from graphrec.store.graph import Row

_USERS_AT_ONCE = 2_000
_WORTH_TORCH = 10_000  # For fewer users, importing it takes longer than it saves.
_OUTFITS_KEPT_READY = 5_000  # More are read again only when a list of outfits is asked for.


class Recommender(Steps):
    """It never changes, so threads may share it. `with_changed` gives its successor."""

    def with_changed(self, item_ids: Collection[str], outfits: bool = True) -> Self:
        """With those items and the rules read again, and the outfits if they may have changed."""
        successor = self._with_items(item_ids)
        if outfits or successor.shelf.ids is not self.shelf.ids:
            before = vars(successor).pop("outfits", None)
            if before and len(before.ids) <= _OUTFITS_KEPT_READY:
                successor.outfits  # noqa: B018
        return successor

    @cached_property
    def outfits(self) -> Outfits:
        return Outfits(self.graph, self.activities, self.shelf, self.model)

    def warm(self) -> None:
        """Read and plan now what a server's first requests would wait for."""
        self.shelf.prepare_for_traits()
        self.shelf.colors, self.outfits  # noqa: B018
        self.trends.refresh()
        some = [item.id for item in self.shelf.items[:1]]
        for user, given in product((None, *self.model.user_ids[:1]), ([], some)):
            self.recommend(user, given, Filters(), 1, explained=False)
        for user, given in product((None, ""), ([], some)):
            find_reasons(self.graph, user, given, some)

    def recommend(
        self, user: str | None, given: Sequence[str], filters: Filters, k: int, explained: bool
    ) -> Recommendations:
        [finish] = self.recommend_together([user], given, filters, k, explained)
        return finish()

    def recommend_together(
        self,
        users: Sequence[str | None],
        given: Sequence[str],
        filters: Filters,
        k: int,
        explained: bool,
    ) -> list[Callable[[], Recommendations]]:
        """All are ranked now. Each function finishes a list, and may ask Neo4j for its reasons."""
        askers, places = self.askers(users), self.given(given)
        finish = self._outfit_list if filters.outfits else self._item_list
        return [
            partial(finish, chosen, askers.only(row), places, explained)
            for row, chosen in enumerate(self._chosen(askers, places, filters, k))
        ]

    def for_all_users(
        self, given: Sequence[str], filters: Filters, k: int, device: str = "cpu"
    ) -> Iterator[pd.DataFrame]:
        """Frames of user_id, rank, id and score, for a part of the users each."""
        users = sorted(self.graph.table("serve/users").id)
        ids = self.outfits.ids if filters.outfits else self.shelf.ids
        ranking: Ranking = rank
        if len(users) >= _WORTH_TORCH:
            from graphrec.model.bulk import rank_in_bulk

            ranking = partial(rank_in_bulk, device=device)
        with bar("Recommending", len(users), "users") as progress:
            for start in range(0, max(1, len(users)), _USERS_AT_ONCE):
                part = users[start : start + _USERS_AT_ONCE]
                places, scores = self.rank(part, given, filters, k, ranking)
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
        self,
        users: Sequence[str | None],
        given: Sequence[str],
        filters: Filters,
        k: int,
        ranking: Ranking = rank,
    ) -> Ranked:
        """For each of the users, the places of their list on the shelf, or among the outfits."""
        askers, places = self.askers(users)._replace(ranking=ranking), self.given(given)
        lists = self._chosen(askers, places, filters, k)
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
        return score_rows(self.model_for(list(dict.fromkeys(users))), users, contexts, items)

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
        facts = self.version, askers.personal, degraded, self.ids(places)
        return Explanation(item, title, float(sum(terms.values())), terms, reasons, *facts)

    def details(self, items: list[str]) -> dict[str, Row]:
        return {name: self.shelf.items[self.shelf.place_of[name]]._asdict() for name in items}

    def _chosen(self, askers: Askers, given: np.ndarray, filters: Filters, k: int) -> list[Chosen]:
        if filters.outfits:
            return self.outfits.choose(self, askers, given, filters, k)
        return self.choose(self.by_model(askers, given), askers, given, filters, k)

    def _item_list(
        self, chosen: Chosen, askers: Askers, given: np.ndarray, explained: bool
    ) -> Recommendations:
        why = self.reasons(askers, given, [place for place, _ in chosen]) if explained else None
        return self.answer(chosen, why, askers, notes=self.notes(askers, given))

    def _outfit_list(
        self, chosen: Chosen, askers: Askers, given: np.ndarray, explained: bool
    ) -> Recommendations:
        outfits = self.outfits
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
