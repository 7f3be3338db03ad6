"""A stylist's opinion of any two pieces: season, formality, color and pattern."""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import TypeVar

import numpy as np

from graphrec.looks.traits import Cloth, Cut, facts_of, knowledge, listed

Trait = TypeVar("Trait", bound=Hashable)

# Opinions are in the units of a look's score: the spread of fit among random pairs.
_OPPOSED = -1.0  # Somewhat summery with somewhat wintry, or casual with smart.
_AGREED = 0.3
_PER_STEP_APART = -0.2
_ALL_OVER = ("blacks", "golds", "silvers")  # These may be repeated from head to toe.
_COLORS = {
    "classic": 0.8,
    "neutral": 0.4,
    "unknown": 0.0,
    "same shade": -0.3,  # Pleasant in two pieces; but six make fifteen such pairs.
    "same accent": -1.0,
    "uneasy": -0.5,
    "two accents": -1.5,
    "clashing": -2.0,
    "unmatched leather": -3.0,
}


class Stylist:
    """Pieces are known by their place. Opinions are tables over their few distinct traits."""

    def __init__(self, cuts: Sequence[Cut], cloths: Sequence[Cloth]) -> None:
        self.cuts = cuts
        self.cloths = list(map(_as_worn, cuts, cloths))
        self.cut_codes, distinct_cuts = _coded(cuts)
        self.cloth_codes, distinct_cloths = _coded(self.cloths)
        self.unseen = np.array([cut.unseen for cut in cuts], bool)
        is_layer = ["layer" in facts_of(cut.slot, cut.type) for cut in distinct_cuts]
        self.layers = np.array(is_layer, bool)[self.cut_codes]
        # An accessory that no word identifies may be a sock, or a strap for a phone.
        self.doubtful = np.array([cut.slot == "accessory" and not cut.type for cut in cuts], bool)
        self.kinds, _ = _coded([(cut.slot, cut.kind) for cut in cuts])
        self._cut_opinions, self._cut_clashes = _compare_cuts(distinct_cuts)
        self._cloth_opinions, self._cloth_clashes = _compare_cloths(distinct_cloths)
        self._any_cut_clash = np.any(list(self._cut_clashes.values()), axis=0)
        self._any_cloth_clash = np.any(list(self._cloth_clashes.values()), axis=0)

    def opinions(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """[these, those]: above 0 where two pieces suit each other."""
        cuts = _between(self._cut_opinions, self.cut_codes, these, those)
        return cuts + _between(self._cloth_opinions, self.cloth_codes, these, those)

    def clashes(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """[these, those]: marks the pairs that a stylist would reject."""
        cuts = _between(self._any_cut_clash, self.cut_codes, these, those)
        return cuts | _between(self._any_cloth_clash, self.cloth_codes, these, those)

    def objections(self, a: int, b: int) -> list[str]:
        """Why two pieces clash, each to follow "A and B"."""
        sides = ((self._cut_clashes, self.cut_codes), (self._cloth_clashes, self.cloth_codes))
        return [
            why
            for tables, codes in sides
            for why, marks in tables.items()
            if marks[codes[a], codes[b]]
        ]


@cache
def color_relation(a: Cloth, b: Cloth) -> str:
    """One of the names in `_COLORS`."""
    if not (a.color and b.color):
        return "unknown"
    if a.leather and b.leather and {a.family, b.family} == {"blacks", "browns"}:
        return "unmatched leather"
    pairs = {frozenset(pair) for pair in product((a.color, a.family), (b.color, b.family))}
    for relation in ("uneasy", "classic"):
        if pairs & _color_pairs(relation):
            return relation
    if is_neutral(a) or is_neutral(b):
        return "same shade" if a.color == b.color and a.family not in _ALL_OVER else "neutral"
    if a.family == b.family:
        return "same accent"
    return "clashing" if pairs & _color_pairs("clashing") else "two accents"


@cache
def is_neutral(cloth: Cloth) -> bool:
    return bool({cloth.color, cloth.family} & {*listed(knowledge()["colors"]["neutral"])})


@lru_cache(maxsize=10_000)
def _as_worn(cut: Cut, cloth: Cloth) -> Cloth:
    leather = "leather" in facts_of(cut.slot, cut.type)
    return cloth._replace(loud_pattern="" if cut.small else cloth.loud_pattern, leather=leather)


def _compare_cuts(cuts: list[Cut]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    kinds = np.array([cut.kind for cut in cuts], str)
    clashes = {
        "are two of a kind": (kinds[:, None] == kinds) & (kinds != ""),
        "are not worn together": _shunned(cuts),
    }
    opinions = np.zeros((len(cuts), len(cuts)), np.float32)
    shows = np.array([not cut.small for cut in cuts], bool)
    for field, objection in (("warmth", "seasons"), ("formality", "occasions")):
        levels = np.array([getattr(cut, field) for cut in cuts], int)
        accord, apart = levels[:, None] * levels, np.abs(levels[:, None] - levels)
        clashes[f"are for different {objection}"] = accord <= -2
        opinions += _AGREED * (accord > 0) + _OPPOSED * (accord < 0)
        opinions += _PER_STEP_APART * apart * np.outer(shows, shows)
    return opinions, clashes


def _shunned(cuts: list[Cut]) -> np.ndarray:
    types = np.array([cut.type for cut in cuts], str)
    covers_chest = np.array([cut.slot in ("top", "one_piece") for cut in cuts], bool)
    wearers = np.array([cut.wearer for cut in cuts], str)
    shuns = np.outer(wearers == "men", wearers == "women")
    for row, cut in zip(shuns, cuts, strict=True):
        facts = facts_of(cut.slot, cut.type)
        if "avoids" in facts:
            row |= np.isin(types, listed(facts["avoids"]))
        if "needs" in facts:
            row |= covers_chest & (types != facts["needs"])
    return shuns | shuns.T


def _compare_cloths(cloths: list[Cloth]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    codes, colors = _coded([cloth._replace(loud_pattern="") for cloth in cloths])
    named = np.array([color_relation(a, b) for a in colors for b in colors], str)
    every = np.arange(len(cloths))
    opinions = np.array([_COLORS[name] for name in named], np.float32)
    square = (len(colors), len(colors))
    loud = np.array([bool(cloth.loud_pattern) for cloth in cloths], bool)
    # One color in one pattern is taken for one cloth, as in a matching set.
    one_cloth = np.diag(np.array([bool(cloth.color) for cloth in cloths], bool))
    return _between(opinions.reshape(square), codes, every, every), {
        "have clashing colors": _between(
            (named == "clashing").reshape(square), codes, every, every
        ),
        "both have a loud pattern": np.outer(loud, loud) & ~one_cloth,
    }


@cache
def _color_pairs(relation: str) -> set[frozenset[str]]:
    return {frozenset(pair.split(" + ")) for pair in listed(knowledge()["colors"][relation])}


def _coded(traits: Sequence[Trait]) -> tuple[np.ndarray, list[Trait]]:
    seen: dict[Trait, int] = {}
    return np.array([seen.setdefault(trait, len(seen)) for trait in traits], np.intp), list(seen)


def _between(
    table: np.ndarray, codes: np.ndarray, these: np.ndarray, those: np.ndarray
) -> np.ndarray:
    return table[codes[these]].take(codes[those], axis=1)
