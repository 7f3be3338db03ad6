"""One model version over the live graph: retrieve, filter, explain."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from graphrec.errors import InputError
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import Ranked, marks, rank
from graphrec.progress import bar, examples
from graphrec.recommend.answers import (
    MAX_GIVEN,
    MAX_K,
    Explanation,
    Filters,
    Recommendations,
    Result,
)
from graphrec.recommend.reasons import find_reasons, reason_from_terms, score_terms
from graphrec.recommend.shelf import Shelf
from graphrec.store.graph import Graph, Row
from graphrec.store.schema import state

_REASONS_SHOWN = 3
_USERS_AT_ONCE = 2_000


class Recommender:
    def __init__(self, graph: Graph, model: Model, version: int) -> None:
        self.graph, self.model, self.version = graph, model, version
        self._read_shelf()

    def refresh(self) -> None:
        """Catch up with any import since the catalogue was read."""
        if state(self.graph).get("revision") != self._revision:
            self._read_shelf()

    def recommend(
        self, user: str | None, given: Sequence[str], filters: Filters, k: int
    ) -> Recommendations:
        chosen, details = self._choose(user, given, filters, k)
        if not all(details.get(item, {}).get("available") for item in chosen):
            self._read_shelf()  # Someone has edited the graph directly.
            chosen, details = self._choose(user, given, filters, k)
        reasons = find_reasons(self.graph, user, given, list(chosen))
        results = []
        for item, score in chosen.items():
            shown = {name: value for name, value in details[item].items() if name != "available"}
            why = reasons.get(item) or [reason_from_terms(self._terms(user, given, item))]
            results.append(
                Result(**shown, score=score, reasons=[r.text for r in why[:_REASONS_SHOWN]])
            )
        personal = bool(self.model.user_numbers([user])[0] != NOBODY)
        notes = []
        if user is not None and not personal:
            notes.append(f"The model does not know the user {user!r}, so this is not personal.")
        if new := [item for item in given if self.model.item_numbers([item])[0] == NOBODY]:
            notes.append(f"The model has learned nothing of {examples(new)}. Train again.")
        return Recommendations(results, self.version, personal, self.model.card.signals, notes)

    def for_all_users(
        self, given: Sequence[str], filters: Filters, k: int
    ) -> Iterator[pd.DataFrame]:
        """Frames of user_id, rank, id and score, for a part of the users each."""
        users = sorted(self.graph.table("serve/users").id)
        with bar("Recommending", len(users), "users") as progress:
            for start in range(0, max(1, len(users)), _USERS_AT_ONCE):
                part = users[start : start + _USERS_AT_ONCE]
                places, scores = self.rank(part, given, filters, k)
                rows, ranks = np.nonzero(places >= 0)
                yield pd.DataFrame(
                    {
                        "user_id": np.array(part, dtype=object)[rows],
                        "rank": ranks + 1,
                        "id": self.shelf.ids[places[rows, ranks]],
                        "score": scores[rows, ranks],
                    }
                )
                progress.update(len(part))

    def rank(
        self, users: Sequence[str | None], given: Sequence[str], filters: Filters, k: int
    ) -> Ranked:
        """The best places on the shelf for each of the users."""
        if not 1 <= k <= MAX_K:
            raise InputError(f"k must be from 1 to {MAX_K:,}.")
        allowed = self.shelf.allowed(self.shelf.places(_checked(given)), filters)
        if filters.include_owned:
            barred = marks([allowed[:0]] * len(users), len(allowed))
        else:
            barred = self.shelf.owned(users)[:, allowed]
        context = self.model.context_numbers([given]).repeat(len(users), axis=0)
        askers = self.model.user_numbers(users)
        places, scores = rank(self.model, askers, context, self.numbers[allowed], barred, k)
        return Ranked(np.where(places >= 0, allowed[places], -1), scores)

    def score(
        self, users: Sequence[str | None], contexts: Sequence[Sequence[str]], items: Sequence[str]
    ) -> np.ndarray:
        """The final score of each row. With given items and no user, that is the fit alone."""
        self.shelf.places({*items, *(item for given in contexts for item in _checked(given))})
        model = self.model
        askers, context = model.user_numbers(users), model.context_numbers(contexts)
        candidates = model.item_numbers(items)
        fit_alone = [
            not user and len(given) > 0 for user, given in zip(users, contexts, strict=True)
        ]
        weights = np.where(fit_alone, 0, model.prior_weight(askers, context))
        return model.score_pairs(askers, context, candidates) + weights * model.prior[candidates]

    def explain(self, item: str, user: str | None, given: Sequence[str]) -> Explanation:
        self.shelf.places([item, *_checked(given)])
        terms = self._terms(user, given, item)
        reasons = find_reasons(self.graph, user, given, [item])[item] or [reason_from_terms(terms)]
        title = self._details([item]).get(item, {}).get("title")
        return Explanation(item, title, sum(terms.values()), terms, reasons, self.version)

    def _read_shelf(self) -> None:
        self._revision = state(self.graph).get("revision")
        self.shelf = Shelf(self.graph)
        self.numbers = self.model.item_numbers(self.shelf.ids)  # The model's row for each place.

    def _choose(
        self, user: str | None, given: Sequence[str], filters: Filters, k: int
    ) -> tuple[dict[str, float], dict[str, Row]]:
        [places], [scores] = self.rank([user], given, filters, k)
        chosen = dict(zip(self.shelf.ids[places[places >= 0]], scores.tolist(), strict=False))
        return chosen, self._details(list(chosen))

    def _details(self, items: list[str]) -> dict[str, Row]:
        return {row["id"]: row for row in self.graph.read("serve/items", ids=items)}

    def _terms(self, user: str | None, given: Sequence[str], item: str) -> dict[str, float]:
        model = self.model
        [number] = model.item_numbers([item])
        return score_terms(
            model, model.user_numbers([user]), model.context_numbers([given]), number
        )


def _checked(given: Sequence[str]) -> Sequence[str]:
    if isinstance(given, str):
        raise InputError(f"Give items as a list of ids, such as [{given!r}].")
    if len(given) > MAX_GIVEN:
        raise InputError(f"At most {MAX_GIVEN} items can be given at once.")
    return given
