"""One model version over the live graph: retrieve, filter, re-rank, explain."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from graphrec.errors import InputError
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import Ranked, final_scores, marks, rank
from graphrec.progress import bar, examples
from graphrec.recommend.answers import (
    MAX_GIVEN,
    MAX_K,
    Explanation,
    Filters,
    Reason,
    Recommendations,
    Result,
)
from graphrec.recommend.outfits import Outfits
from graphrec.recommend.reasons import find_reasons
from graphrec.recommend.shelf import Shelf
from graphrec.recommend.terms import reason_from_terms, score_terms
from graphrec.store.graph import Graph, Row
from graphrec.store.schema import state

_REASONS_SHOWN = 3
_USERS_AT_ONCE = 2_000


class Recommender:
    def __init__(self, graph: Graph, model: Model, version: int) -> None:
        self.graph, self.model, self.version = graph, model, version
        self._read_shelf()

    @cached_property
    def outfits(self) -> Outfits:
        return Outfits(self.graph, self.shelf, self.model)

    def refresh(self) -> None:
        """Catch up with any import since the catalogue was read."""
        if state(self.graph).get("revision") != self._revision:
            self._read_shelf()

    def recommend(
        self, user: str | None, given: Sequence[str], filters: Filters, k: int, explained: bool
    ) -> Recommendations:
        given = self._given(given)
        chosen, details = self._choose(user, given, filters, k)
        if not all(
            details.get(p, {}).get("available") for _, pieces in chosen.values() for p in pieces
        ):
            self._read_shelf()  # Someone has edited the graph directly.
            chosen, details = self._choose(user, given, filters, k)
        reasons = find_reasons(self.graph, user, given, list(details)) if explained else {}
        results = []
        for name, (score, pieces) in chosen.items():
            why = _most_telling([reasons.get(piece, []) for piece in pieces])
            why = why or [reason_from_terms(self._terms(user, given, pieces[0])).text]
            shown = (
                _as_outfit(name, pieces, details) if filters.outfits else _as_item(details[name])
            )
            results.append(Result(**shown, score=score, reasons=why))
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
        users, ids = sorted(self.graph.table("serve/users").id), self._ids(filters)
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
        """For each of the users, the best places on the shelf, or among the outfits."""
        if not 1 <= k <= MAX_K:
            raise InputError(f"k must be from 1 to {MAX_K:,}.")
        given = self._given(given)
        source = self.outfits if filters.outfits else self.shelf
        allowed = source.allowed(self.shelf.places(given), filters)
        if filters.include_owned:
            barred = marks([allowed[:0]] * len(users), len(allowed))
        else:
            barred = source.owned(users)[:, allowed]
        askers = self.model.user_numbers(users)
        if filters.outfits:
            places, scores = self.outfits.rank(askers, allowed, barred, k)
        else:
            context = self.model.context_numbers([given]).repeat(len(users), axis=0)
            places, scores = rank(self.model, askers, context, self.numbers[allowed], barred, k)
        return Ranked(np.append(allowed, -1)[places], scores)

    def score(
        self, users: Sequence[str | None], contexts: Sequence[Sequence[str]], items: Sequence[str]
    ) -> np.ndarray:
        """The final score of each row. With given items and no user, that is the fit alone."""
        contexts, items = list(map(self._given, contexts)), list(map(self.shelf.item_named, items))
        self.shelf.places({*items, *(item for given in contexts for item in given)})
        model = self.model
        askers, context = model.user_numbers(users), model.context_numbers(contexts)
        fit_alone = np.array([not u and len(c) > 0 for u, c in zip(users, contexts, strict=True)])
        return final_scores(model, askers, context, model.item_numbers(items)[:, None], fit_alone)[
            :, 0
        ]

    def explain(self, item: str, user: str | None, given: Sequence[str]) -> Explanation:
        item, given = self.shelf.item_named(item), self._given(given)
        self.shelf.places([item, *given])
        terms = self._terms(user, given, item)
        reasons = find_reasons(self.graph, user, given, [item])[item] or [reason_from_terms(terms)]
        title = self.details([item]).get(item, {}).get("title")
        return Explanation(item, title, sum(terms.values()), terms, reasons, self.version)

    def _read_shelf(self) -> None:
        self._revision = state(self.graph).get("revision")
        self.shelf = Shelf(self.graph)
        self.numbers = self.model.item_numbers(self.shelf.ids)  # The model's row for each place.
        vars(self).pop("outfits", None)

    def _given(self, given: Sequence[str]) -> list[str]:
        if isinstance(given, str):
            raise InputError(f"Give items as a list of ids, such as [{given!r}].")
        if len(given) > MAX_GIVEN:
            raise InputError(f"At most {MAX_GIVEN} items can be given at once.")
        return list(dict.fromkeys(map(self.shelf.item_named, given)))

    def _ids(self, filters: Filters) -> pd.Index:
        return self.outfits.ids if filters.outfits else self.shelf.ids

    def _choose(
        self, user: str | None, given: Sequence[str], filters: Filters, k: int
    ) -> tuple[dict[str, tuple[float, list[str]]], dict[str, Row]]:
        """Each result's score and items, and those items' details."""
        [places], [scores] = self.rank([user], given, filters, k)
        chosen = {
            name: (score, self.outfits.items_of(name) if filters.outfits else [name])
            for name, score in zip(
                self._ids(filters)[places[places >= 0]], scores.tolist(), strict=False
            )
        }
        return chosen, self.details([item for _, pieces in chosen.values() for item in pieces])

    def details(self, items: list[str]) -> dict[str, Row]:
        return {row["id"]: row for row in self.graph.read("serve/items", ids=items)}

    def _terms(self, user: str | None, given: Sequence[str], item: str) -> dict[str, float]:
        model = self.model
        query = model.user_numbers([user]), model.context_numbers([given])
        return score_terms(model, *query, model.item_numbers([item]))


def _most_telling(reasons: list[list[Reason]]) -> list[str]:
    """Of an item, or of an outfit's pieces, whose first reasons come before their second."""
    texts = (r.text for n in range(_REASONS_SHOWN) for found in reasons for r in found[n : n + 1])
    return list(dict.fromkeys(texts))[:_REASONS_SHOWN]


def _as_item(details: Row) -> Row:
    return {name: value for name, value in details.items() if name not in ("available", "photo")}


def _as_outfit(name: str, items: list[str], details: dict[str, Row]) -> Row:
    pieces = [details[item] for item in items]
    currencies = {piece["currency"] for piece in pieces}
    has_total = len(currencies) == 1 and all(piece["price"] is not None for piece in pieces)
    return {
        "id": name,
        "title": " + ".join(p["title"] for p in pieces if p["title"]) or None,
        "slot": "outfit",
        "category": None,
        "price": round(sum(piece["price"] for piece in pieces), 6) if has_total else None,
        "currency": currencies.pop() if has_total else None,
        "items": items,
    }
