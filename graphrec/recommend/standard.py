"""The lists that every shop has. Each is an order and a few words; `Steps` does the rest.

Scores are on the scale of a logarithm, like the model's, so that a boost means the same in all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from graphrec.errors import DatabaseError, InputError
from graphrec.model.factors import NOBODY
from graphrec.model.ranking import rank_next
from graphrec.recommend.answers import MAX_GIVEN, Filters, Recommendations
from graphrec.recommend.choosing import Chosen, Order, by_scores
from graphrec.recommend.reasons import Reasons
from graphrec.recommend.shelf import Shelf
from graphrec.recommend.sieve import Relation
from graphrec.recommend.steps import Askers, Steps
from graphrec.recommend.trends import log_counts
from graphrec.recommend.varied import varied_order

_NONE = np.empty(0, int)
_DAY = 86_400
_TIE_BREAK = 1e-6
_LIKENESS, _SAME_CATEGORY = 10, 2
_CLICKS_EXPLAINED = 3
_TELLING_KINDS = ("color", "pattern", "silhouette", "design", "length", "neck")
_PLAIN = ("solid", "regular fit", "basic", "multicolor")


@dataclass(frozen=True)
class Request:
    """What all lists are asked with."""

    steps: Steps
    askers: Askers
    filters: Filters
    k: int
    explained: bool

    def choose(
        self, order: Order, given: np.ndarray = _NONE, relation: Relation = "follows"
    ) -> Chosen:
        if self.filters.outfits:
            raise InputError("This list holds items. For outfits, use the plain `recommend`.")
        return self.steps.choose(order, self.askers, given, self.filters, self.k, relation)[0]

    def answer(
        self, chosen: Chosen, say: Callable[[int], str], *notes: str, degraded: bool = False
    ) -> Recommendations:
        """For a list that is the same for everyone, but for what they own."""
        why = Reasons([[say(place)] for place, _ in chosen]) if self.explained else None
        return self.steps.answer(
            chosen, why, self.askers, notes=notes, personal=False, degraded=degraded
        )


def similar(request: Request, item: str) -> Recommendations:
    steps, shelf = request.steps, request.steps.shelf
    [place] = given = steps.given([item])
    likeness = steps.likeness.of(steps.numbers[given])[0, steps.numbers]
    same_category = shelf.category_numbers == shelf.category_numbers[place]
    order = by_scores(_LIKENESS * likeness + _SAME_CATEGORY * same_category)
    notes = steps.notes(steps.askers([None]), given)
    chosen = request.choose(order, given, "replaces")
    shared = _shared_traits(shelf, place, chosen) if request.explained else {}
    return request.answer(chosen, shared.__getitem__, *notes)


def bought_together(request: Request, item: str) -> Recommendations:
    steps = request.steps
    given = steps.given([item])
    try:
        [row] = steps.graph.read("serve/bought_together", item=steps.ids(given)[0])
    except DatabaseError:
        order = steps.by_model(request.askers, given)
        answer = _with_evidence(request, order, given, "completes")
        note = "Orders cannot be read now, so these are items that go with it."
        return replace(answer, notes=[*answer.notes, note], degraded=True)
    scores = log_counts(steps.shelf, row["items"], row["buyers"])
    chosen = request.choose(_by_scores_then_popularity(steps, scores), given)
    notes = [] if row["items"] else ["No two shoppers have bought it with the same item yet."]
    return request.answer(chosen, lambda _: "other shoppers bought them together", *notes)


def trending(request: Request) -> Recommendations:
    steps = request.steps
    try:
        steps.trends.refresh()
        degraded = False
    except DatabaseError:
        degraded = True
    if np.isfinite(scores := steps.trends.scores(steps.shelf)).any():
        chosen = request.choose(_by_scores_then_popularity(steps, scores))
        return request.answer(chosen, lambda _: "shoppers are choosing it now", degraded=degraded)
    model, numbers = steps.model, steps.numbers
    chosen = request.choose(by_scores(np.where(model.uses > 0, model.prior, -np.inf)[numbers]))
    note = "There are too few dated events for a trend, so these are the most chosen of all time."
    if not model.uses.any():
        note = "Too little has been chosen for a trend. Import orders or other events."
    return request.answer(chosen, lambda _: "it has been chosen before", note, degraded=degraded)


def new_in(request: Request) -> Recommendations:
    steps, listed = request.steps, request.steps.shelf.listed_at
    days = (np.fmax.reduce(listed, initial=-np.inf) - listed) / _DAY
    scores = np.where(np.isnan(days), -np.inf, 0 - np.log1p(days))
    notes = ["No item has a date. Import `listed_at`."] if np.isnan(listed).all() else []
    return request.answer(
        request.choose(_by_scores_then_popularity(steps, scores)),
        lambda place: f"added on {datetime.fromtimestamp(listed[place], UTC).date()}",
        *notes,
    )


def varied(request: Request) -> Recommendations:
    return _with_evidence(request, varied_order(request.steps, request.askers), _NONE)


def next_items(request: Request, clicks: Sequence[str]) -> Recommendations:
    """The newest click is last."""
    steps, askers = request.steps, request.askers
    # Reversed, an item that was clicked twice keeps its later turn.
    latest = clicks if isinstance(clicks, str) else list(clicks)[::-1][:MAX_GIVEN]
    given = steps.given(latest)[::-1]
    known = steps.numbers[given][steps.numbers[given] != NOBODY][None]
    if not known.size:
        return _with_evidence(request, steps.by_model(askers, _NONE), given)
    chosen = request.choose(
        lambda _, pool, barred, k: rank_next(steps.model, known, pool.numbers, barred, k),
        given,
    )
    nobody = steps.askers([None])
    why = None
    if request.explained:
        why = steps.reasons(nobody, given[-_CLICKS_EXPLAINED:], [place for place, _ in chosen])
    return steps.answer(chosen, why, nobody, notes=steps.notes(nobody, given))


def _with_evidence(
    request: Request, order: Order, given: np.ndarray, relation: Relation = "follows"
) -> Recommendations:
    steps, askers = request.steps, request.askers
    chosen = request.choose(order, given, relation)
    places = [place for place, _ in chosen]
    why = steps.reasons(askers, given, places) if request.explained else None
    return steps.answer(chosen, why, askers, notes=steps.notes(askers, given))


def _by_scores_then_popularity(steps: Steps, scores: np.ndarray) -> Order:
    return by_scores(scores + _TIE_BREAK * steps.model.prior[steps.numbers])


def _shared_traits(shelf: Shelf, place: int, chosen: Chosen) -> dict[int, str]:
    """What each of the chosen has in common with the item at `place`, in words."""
    places = [other for other, _ in chosen]
    own, *others = shelf.traits_of([place, *places])
    words = {}
    for other, traits in zip(places, others, strict=True):
        shared = dict(value.split(":", 1) for value in traits.attributes if value in own.attributes)
        names = [shared[k] for k in _TELLING_KINDS if k in shared and shared[k] not in _PLAIN][:3]
        same = shelf.category_numbers[other] == shelf.category_numbers[place] >= 0
        opening = "the same kind of piece" if same else "the nearest in style"
        words[other] = f"{opening}, also {', '.join(names)}" if names else opening
    return words
