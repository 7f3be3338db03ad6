"""What callers ask with, and what they get back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from graphrec.domain import AUDIENCES, SLOTS
from graphrec.errors import InputError

MAX_K = 10_000
MAX_GIVEN = 100


@dataclass(frozen=True)
class Filters:
    """Which items a list may hold. All apply before the cut to k."""

    slot: str | None = None
    category: str | None = None  # Any one level of the item's category, in any letter case.
    audience: str | None = None  # Items of no known audience pass too.
    min_price: float | None = None
    max_price: float | None = None
    exclude: Sequence[str] = ()
    only: Sequence[str] | None = None  # Rank just these.
    include_owned: bool = False  # Keep what the user bought or disliked.
    outfits: bool = False  # List whole outfits, which then hold the given items.

    def __post_init__(self) -> None:
        for name, known in (("slot", SLOTS), ("audience", AUDIENCES)):
            if (value := getattr(self, name)) not in (None, *known):
                raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
        if isinstance(self.exclude, str) or isinstance(self.only, str):
            raise InputError("Give exclude and only as lists of ids.")

    def admit(
        self, prices: np.ndarray, places: Callable[[Sequence[str]], np.ndarray]
    ) -> np.ndarray:
        """Marks those that pass by price and by id. One without a price passes no price filter."""
        passes = np.full(len(prices), self.only is None)
        passes[places(self.only or ())] = True
        passes[places(self.exclude)] = False
        if self.min_price is not None:
            passes &= prices >= self.min_price
        if self.max_price is not None:
            passes &= prices <= self.max_price
        return passes


@dataclass(frozen=True)
class Result:
    id: str
    title: str | None
    slot: str
    category: str | None
    price: float | None
    currency: str | None
    score: float
    reasons: list[str]
    items: list[str] | None = None  # An outfit's pieces.


@dataclass(frozen=True)
class Recommendations:
    results: list[Result]
    model: int
    personal: bool  # Whether the model knows the user.
    signals: list[str]  # What the model learned from.
    notes: list[str]


@dataclass(frozen=True)
class Reason:
    name: str  # Its file in cypher/reasons.
    text: str
    path: list[str]  # The evidence: nodes, with the relationships between them.
    cypher: str | None = None  # The query that found it.


@dataclass(frozen=True)
class Explanation:
    id: str
    title: str | None
    score: float
    terms: dict[str, float]  # They add up to the score.
    reasons: list[Reason]
    model: int
