"""What callers ask with, and what they get back."""

from collections.abc import Sequence
from dataclasses import dataclass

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

    def __post_init__(self) -> None:
        for name, known in (("slot", SLOTS), ("audience", AUDIENCES)):
            if (value := getattr(self, name)) not in (None, *known):
                raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")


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
