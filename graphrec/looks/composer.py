"""Looks that differ from each other: each is searched for in turn, away from those before it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphrec.looks.beam import Step, fill
from graphrec.looks.brief import Brief
from graphrec.looks.cheapest import bare_look
from graphrec.looks.rack import Rack
from graphrec.looks.scoring import BLANK, Pool, with_blank
from graphrec.looks.shapes import ACCESSORY, BAG, BOTTOM, ONE_PIECE, SHOES, TOP, Shape, missing

# How many pieces of each kind go on: from the shelf to the shortlist, and on to one look's search.
_SHORTLISTED, _POOLED = 120, 8
_ACCESSORY_SHARE = 3  # Accessories come in many kinds, so each gets a third of that.
_SPARE_TRIES = 6

# In the units of a look's score.
_REPEAT = 6.0  # For a piece or product that an earlier look has.
_ECHO = 0.4  # For each earlier piece of the same cut, and of the same color, in that slot.
_LEAD_ECHO = 2.0  # The piece that a look starts from counts its echoes this many times.
_EMPTY, _BAREFOOT = 30.0, 300.0
_BARE_LAYER = 4.0  # For a cardigan with nothing under it.
_THRIFT = 4.0  # For spending a whole limit on one piece.


class Draft(NamedTuple):
    places: np.ndarray
    suits: np.ndarray  # Each piece's score.
    score: float


def compose(rack: Rack, brief: Brief, k: int) -> list[Draft]:
    """Up to k, the best first. It gives up the stylist's vetoes, then shoes, before it fails."""
    for shod in (True, False) if rack.shapes.have_shoes else (False,):
        drafts = _Composer(rack, brief, shod).looks(k)
        if not drafts and (bare := bare_look(rack, brief, shod)) is not None:
            drafts = _Composer(rack, replace(brief, given=bare), shod).looks(1)
            drafts = drafts or [drafted(rack, bare, brief.appeal[bare])]
        if drafts:
            return sorted(drafts, key=lambda draft: -draft.score)
    return []


def drafted(rack: Rack, places: np.ndarray, appeal: np.ndarray) -> Draft:
    return _draft(Pool(rack.scoring, places, appeal), np.arange(len(places)))


class _Composer:
    """Pieces are known by their number in the shortlist."""

    def __init__(self, rack: Rack, brief: Brief, shod: bool) -> None:
        self._rack, self._brief, self._shod = rack, brief, shod
        self._drafts: list[Draft] = []
        self._shapes: Counter[Shape] = Counter()
        given, places = brief.given, np.flatnonzero(brief.allowed)
        places = places[rack.can_join(given, places) & brief.affordable(given, places)]
        links = self._links(given, places)
        places, links = places[links > -np.inf], links[links > -np.inf]
        self._places, self._groups = places, self._grouped(places)
        self._spending = self._share_of_limits(places)
        merits = brief.appeal[places] + links
        # A look's wanted piece must not be crowded out.
        views = [np.where(marks[places], merits, -np.inf) for marks in brief.lacking(given)]
        kept = self._best(merits, self._groups, _SHORTLISTED, *views)
        self._places, self._spending = places[kept], self._spending[kept]
        self._groups, self._slots = self._grouped(self._places), rack.slots[self._places]
        self._merits = merits[kept]
        self._repeats, self._echoes = np.zeros((2, len(kept)), np.float32)

    def looks(self, k: int) -> list[Draft]:
        starts = self._starts()
        for _ in range(k + _SPARE_TRIES):
            if len(self._drafts) == k or (start := next(starts, None)) is None:
                break
            if draft := self._around(start):
                self._drafts.append(draft)
                self._remember(draft)
        return self._drafts

    def _starts(self) -> Iterator[np.ndarray]:
        """The given pieces; where they leave the look's character open, with one to lead it."""
        given, slots = self._brief.given, self._slots
        lacking = self._brief.lacking(given)
        has_lead = {TOP, BOTTOM, ONE_PIECE} & {*self._rack.slots[given].tolist()}
        while has_lead and not lacking:
            yield given
        # A top or a dress leads best, and a bag or an accessory worst.
        leads = (slots == TOP) | (slots == ONE_PIECE)
        allowed = lacking[0][self._places] if lacking else leads
        merits = self._merits - _THRIFT * self._spending - _EMPTY * (slots >= BAG) + leads
        merits -= self._bare_layers(self._rack.shapes.have_layers)
        merits[~(allowed & self._can_be_completed())] = -np.inf
        while len(merits) and merits.max() > -np.inf:
            lead = np.argmax(merits - self._repeats - _LEAD_ECHO * self._echoes)
            before = len(self._drafts)
            yield np.append(given, self._places[lead])
            if len(self._drafts) == before:
                merits[lead] -= 2 * _REPEAT

    def _can_be_completed(self) -> np.ndarray:
        """Marks the pieces with shoes, and the tops with a bottom, in their audience and reach."""
        brief, places, slots = self._brief, self._places, self._slots
        costs, worn = brief.costs[places], self._rack.slots[brief.given]
        needed, partnered = costs.copy(), np.ones(len(places), bool)
        for slot, beside in ((BOTTOM, slots == TOP), (SHOES, (slots != SHOES) & self._shod)):
            if slot not in worn:
                needed[beside] += costs[slots == slot].min(0, initial=np.inf)
                partnered &= ~beside | self._rack.share_an_audience(places, places[slots == slot])
        return partnered & (needed <= brief.left_after(brief.given)).all(1)

    def _around(self, start: np.ndarray) -> Draft | None:
        rack, brief = self._rack, self._brief
        worn = rack.slots[start].tolist()
        shape = rack.shapes.next_around(worn, self._shapes)
        self._shapes[shape] += 1
        if rack.stylist.layers[start].any() and rack.shapes.have_layers and shape.count(TOP) < 2:
            shape = (TOP, *shape)
        empty = self._to_fill(worn, shape)
        lead = start[len(brief.given) :]
        tilt = -self._repeats - self._echoes - self._bare_layers(shape.count(TOP) > 1)
        merits = self._merits + tilt + self._links(lead, self._places)
        groups = [group for group in self._groups if self._slots[group[0]] in empty]
        chosen = self._best(merits, groups, _POOLED)

        places = np.concatenate([start, self._places[chosen]])
        pool = Pool(rack.scoring, places, brief.appeal[places])
        gains = pool.appeal.copy()
        gains[len(start) : BLANK] += (tilt - _THRIFT * self._spending)[chosen]
        barred = pool.clashes | with_blank(rack.conflicts(places, places))
        # A pair counts for both its pieces, in each one's mean over the others.
        weight = 2 / max(1, len(start) + len(empty) - 1)
        links = np.where(barred, np.float32(-np.inf), weight * pool.accord)
        steps = [
            Step(len(start) + np.flatnonzero(self._slots[chosen] == slot), loss)
            for slot, loss in zip(empty, self._losses(worn, empty), strict=True)
        ]
        costs = np.concatenate([brief.costs[places], np.zeros((1, len(brief.limits)))])
        looks = fill(np.arange(len(start)), steps, gains, links, costs, brief.limits)
        if not len(looks):
            return None

        # Judged as whole sets: the fullest first, and still away from earlier looks.
        gaps = (looks == BLANK) @ np.array([0] * len(start) + [_EMPTY] * len(steps))
        tilts = (gains - pool.appeal)[looks].mean(1) - gaps
        for look in looks[np.argsort(-pool.scores(looks) - tilts, kind="stable")]:
            look = look[look != BLANK]
            if not brief.lacking(pool.places[look]) and self._is_new(pool.places[look]):
                return _draft(pool, look)
        return None

    def _bare_layers(self, is_layered: bool) -> np.ndarray:
        return (
            np.float32(0 if is_layered else _BARE_LAYER) * self._rack.stylist.layers[self._places]
        )

    def _to_fill(self, worn: list[int], shape: Shape) -> list[int]:
        """The slots that are still empty, those that matter most first."""
        empty = Counter(shape) | Counter([SHOES] * self._shod)
        empty -= Counter(worn)
        first = [
            slot for slot in (ONE_PIECE, TOP, BOTTOM, SHOES) if empty[slot] and slot not in worn
        ]
        return first + sorted((empty - Counter(first)).elements())

    def _losses(self, worn: list[int], empty: list[int]) -> Iterator[float]:
        for n, slot in enumerate(empty):
            if slot == ONE_PIECE or slot in missing(worn + empty[:n]):
                yield np.inf
            elif slot == SHOES:
                yield np.inf if self._shod else _BAREFOOT
            else:
                yield _EMPTY

    def _is_new(self, places: np.ndarray) -> bool:
        """Another bag or belt does not make another look, unless all else was given."""
        added = places[len(self._brief.given) :]
        clothes = added[self._rack.slots[added] < BAG]
        telling = {*(clothes if len(clothes) else added).tolist()}
        return not any(telling <= {*draft.places.tolist()} for draft in self._drafts)

    def _remember(self, draft: Draft) -> None:
        rack, places = self._rack, self._places
        added = draft.places[len(self._brief.given) :]
        self._repeats += _REPEAT * rack.same_product(added, places).sum(0)
        # Another color of a product is a smaller repeat than the very same piece.
        self._repeats += (added[:, None] == places).sum(0)
        in_slot = rack.slots[added, None] == self._slots
        for codes in (rack.stylist.cut_codes, rack.stylist.cloth_codes):
            self._echoes += _ECHO * (in_slot & (codes[added, None] == codes[places])).sum(0)

    def _links(self, pieces: np.ndarray, places: np.ndarray) -> np.ndarray:
        """[places]: what each would gain beside the pieces; −inf where it may not be."""
        if not len(pieces):
            return np.zeros(len(places), np.float32)
        rack = self._rack
        barred = rack.stylist.clashes(pieces, places) | rack.conflicts(pieces, places)
        # The pieces so far stand for the whole look that they will be part of.
        gains = 2 * rack.scoring.accord(pieces, places).mean(0)
        return np.where(barred.any(0), np.float32(-np.inf), gains)

    def _share_of_limits(self, places: np.ndarray) -> np.ndarray:
        left = self._brief.left_after(self._brief.given).clip(1e-9)
        return (self._brief.costs[places] / left).sum(1).astype(np.float32)

    def _grouped(self, places: np.ndarray) -> list[np.ndarray]:
        """The numbers of the pieces of each slot and kind."""
        kinds = self._rack.stylist.kinds[places]
        order = np.argsort(kinds.astype(np.uint16), kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)
        return groups if len(places) else []

    def _best(
        self, merits: np.ndarray, groups: list[np.ndarray], depth: int, *others: np.ndarray
    ) -> np.ndarray:
        """The best of each group; under limits, also the best of those that take little of them."""
        views = [merits, *others]
        if len(self._brief.limits):
            views = [view - _THRIFT * self._spending for view in views]
            views.append(merits - 20 * _THRIFT * self._spending)
        chosen = np.zeros(len(merits), bool)
        for group in groups:
            is_accessory = self._rack.slots[self._places[group[0]]] == ACCESSORY
            n = depth // _ACCESSORY_SHARE if is_accessory else depth
            for view in views:
                best = group[view[group].argpartition(-n)[-n:]] if len(group) > n else group
                chosen[best] = True
        return np.flatnonzero(chosen & (merits > -np.inf))


def _draft(pool: Pool, look: np.ndarray) -> Draft:
    return Draft(pool.places[look], pool.suits(look[None])[0], float(pool.scores(look[None])[0]))
