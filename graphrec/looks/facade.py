"""Compose looks, swap a piece of one, and judge one."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from graphrec.contact_sheet import draw_sheet
from graphrec.domain import total_price
from graphrec.errors import InputError
from graphrec.looks import critic, shortfalls
from graphrec.looks.answers import MAX_LOOKS, Judgement, Look, LookList
from graphrec.looks.asking import Asker, places_of, require_shown
from graphrec.looks.composer import Draft, compose, drafted
from graphrec.looks.rack import Rack
from graphrec.looks.reasons import reasons_for
from graphrec.looks.swapping import swaps
from graphrec.recommend.answers import COLORS_PER_PRODUCT, Filters
from graphrec.store.waiting import about_to_wait

if TYPE_CHECKING:
    from graphrec.recommend.live import Live
    from graphrec.recommend.recommender import Recommender
    from graphrec.workspace import Workspace

_ANYTHING = Filters()


class Looks:
    def __init__(self, workspace: Workspace, live: Live) -> None:
        self._workspace, self._live = workspace, live
        self._latest: Rack | None = None
        self._building = threading.Lock()

    def compose(
        self,
        user: str | None = None,
        given: Sequence[str] = (),
        filters: Filters = _ANYTHING,
        *,
        budget: float | None = None,
        wardrobe: bool = False,
        k: int = 5,
        model: int | None = None,
        reasons: bool = True,
    ) -> LookList:
        """Up to k different looks that hold the given items, for a user or for anyone.

        The filters' slot, category and attributes describe one piece of each look; the rest hold
        for every added piece. With `wardrobe`, the user owns all the pieces but one at most.
        """
        _require_count(k)
        if wardrobe and not user:
            raise InputError("Looks from a wardrobe need a user. Name one.")
        rack = self.rack(model)
        places, asker = places_of(rack, given), self._asker(rack, user)
        _require_one_look(rack, places)
        brief, notes = asker.brief(places, filters, budget, wardrobe), asker.notes(places)
        if unworn := [problem.text for problem in critic.unworn(rack, places)]:
            return self._answer(rack, asker, places, [], notes + unworn, reasons)
        drafts = compose(rack, brief, k) if (brief.left_after(places) >= 0).all() else []
        if drafts:
            notes += shortfalls.of_looks(rack, brief, drafts, k, filters.sizes)
        else:
            notes.append(shortfalls.why_none(rack, brief, budget, wardrobe))
        return self._answer(rack, asker, places, drafts, notes, reasons)

    def swap(
        self,
        items: Sequence[str],
        piece: str,
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        budget: float | None = None,
        k: int = 5,
        model: int | None = None,
        reasons: bool = True,
    ) -> LookList:
        """The look of `items` again, k times, each with another item in place of `piece`."""
        _require_count(k)
        rack = self.rack(model)
        places, [place] = places_of(rack, items), places_of(rack, [piece])
        if place not in places:
            raise InputError(f"{piece!r} is not in the look. Name one of its pieces to swap.")
        rest, asker = places[places != place], self._asker(rack, user)
        _require_one_look(rack, rest)
        if not len(rest):
            raise InputError("A look has two pieces or more. Give the pieces to keep, too.")
        cap = COLORS_PER_PRODUCT if filters.per_product is None else filters.per_product
        drafts = swaps(rack, asker.brief(rest, filters, budget), place, k, cap)
        notes = asker.notes(rest)
        if not drafts:
            notes.append("No other piece for that place is within the stock, filters and budget.")
        return self._answer(rack, asker, rest, drafts, notes, reasons)

    def judge(
        self,
        items: Sequence[str],
        user: str | None = None,
        *,
        model: int | None = None,
        reasons: bool = True,
    ) -> Judgement:
        """How well a person's own look works. Popularity, boosts and stock have no say in it."""
        rack = self.rack(model)
        places, asker = places_of(rack, items), self._asker(rack, user)
        require_shown(rack, places)
        if len(places) < 2:
            raise InputError("A look has two pieces or more. Give another item.")
        draft = drafted(rack, places, asker.taste[places])
        [look] = _shown(rack, asker, [draft], reasons)
        problems, standings = critic.problems(rack, places), critic.standings(rack, places)
        return Judgement(
            items=look.items,
            score=draft.score,
            fit=float(standings.mean()),
            weakest=rack.shelf.items[critic.weakest(places, standings, problems)].id,
            problems=[problem.text for problem in problems],
            reasons=look.reasons,
            model=rack.recommender.version,
            personal=asker.personal,
            learned=rack.scoring.learned,
            degraded=self._live.degraded,
        )

    def draw(self, path: str | Path, answer: LookList | Judgement) -> None:
        """Write a PNG with a row of photos for each look."""
        looks = [answer] if isinstance(answer, Judgement) else answer.results
        draw_sheet(path, [look.items for look in looks], self._workspace.photos)

    def rack(self, model: int | None = None) -> Rack:
        """The catalogue as looks see it now. A server calls this early, to spare its first look."""
        recommender = self._live.recommender(model)
        if rack := self._known(recommender):
            return rack
        about_to_wait()
        with self._building:
            rack = self._latest = self._known(recommender) or Rack(recommender, self._latest)
        return rack

    def _known(self, recommender: Recommender) -> Rack | None:
        rack = self._latest
        is_current = rack and rack.recommender is recommender
        return rack if rack and is_current and (rack.is_whole or self._live.degraded) else None

    def _asker(self, rack: Rack, user: str | None) -> Asker:
        return Asker(rack, self._workspace.customers().user_id(user) if user else None)

    def _answer(
        self,
        rack: Rack,
        asker: Asker,
        given: np.ndarray,
        drafts: list[Draft],
        notes: list[str],
        explained: bool,
    ) -> LookList:
        looks, version = _shown(rack, asker, drafts, explained), rack.recommender.version
        ids = [rack.shelf.items[place].id for place in given]
        return LookList(
            looks, version, asker.personal, rack.scoring.learned, self._live.degraded, notes, ids
        )


def _shown(rack: Rack, asker: Asker, drafts: list[Draft], explained: bool) -> list[Look]:
    orders = [np.argsort(rack.slots[draft.places], kind="stable") for draft in drafts]
    ordered = [draft.places[order] for draft, order in zip(drafts, orders, strict=True)]
    reasons = reasons_for(rack, asker, ordered) if explained else [[] for _ in drafts]
    looks = []
    for draft, order, places, why in zip(drafts, orders, ordered, reasons, strict=True):
        pieces = zip(places.tolist(), draft.suits[order].tolist(), strict=True)
        items = [rack.shelf.result(place, score, []) for place, score in pieces]
        to_buy = [item for item, owned in zip(items, asker.owned[places], strict=True) if not owned]
        total, currency = total_price(to_buy)
        looks.append(Look(items, draft.score, total, currency, why, [item.id for item in to_buy]))
    return looks


def _require_one_look(rack: Rack, places: np.ndarray) -> None:
    require_shown(rack, places)
    if broken := next(critic.broken_rules(rack, places), None):
        raise InputError(f"{broken.text} Leave one of them out.")


def _require_count(k: int) -> None:
    if not 1 <= k <= MAX_LOOKS:
        raise InputError(f"k must be from 1 to {MAX_LOOKS}.")
