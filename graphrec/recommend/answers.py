"""What callers ask with, and what they get back."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graphrec.domain import AUDIENCES, KINDS, SLOTS
from graphrec.errors import InputError

MAX_K = 10_000
MAX_GIVEN = 100
MAX_VALUES = 50  # Attributes, or sizes, in one filter.
COLORS_PER_PRODUCT = 3  # Fewer costs recall: see docs/lists.md.

RULE_KINDS = ("pin", "boost", "bury", "hide", "never_together")


@dataclass(frozen=True)
class Filters:
    """Which items a list may hold. All apply before the cut to k, and so does being in stock."""

    slot: str | None = None
    category: str | None = None  # Any one level of the item's category, in any letter case.
    audience: str | None = None  # Items of no known audience pass too.
    min_price: float | None = None  # An item without a price passes no price filter.
    max_price: float | None = None
    exclude: Sequence[str] = ()
    only: Sequence[str] | None = None  # Rank just these.
    include_owned: bool = False  # Keep what the user bought or disliked.
    outfits: bool = False  # List whole outfits, which then hold the given items.
    attributes: Sequence[str] = ()  # "kind:value" or "kind:family"; one of each kind must match.
    size: str | Sequence[str] | None = None  # In stock in one of these. Items without sizes pass.
    # The most colors of one product; 0 for any number. Unless it is given, a list holds more than
    # COLORS_PER_PRODUCT only if nothing else is left, or for `only`.
    per_product: int | None = None

    def __post_init__(self) -> None:
        for name, known in (("slot", SLOTS), ("audience", AUDIENCES)):
            if (value := getattr(self, name)) not in (None, *known):
                raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
        if any(isinstance(ids, str) for ids in (self.exclude, self.only, self.attributes)):
            raise InputError("Give exclude and only as lists of ids, and attributes as a list.")
        if any(price is not None and math.isnan(price) for price in self.prices):
            raise InputError("A price must be a number.")
        if (self.per_product or 0) < 0:
            raise InputError("The cap on colors of a product must be 1 or more, or 0 for none.")
        sizes = self.size or ()
        if not (isinstance(sizes, Iterable) and all(isinstance(size, str) for size in sizes)):
            raise InputError("Give each size as text, such as '38'.")
        if max(len(self.attributes), len(self.sizes)) > MAX_VALUES:
            raise InputError(f"Filter by at most {MAX_VALUES} attributes, and as many sizes.")
        for attribute in self.attributes:
            kind, _, value = attribute.partition(":")
            if kind.strip().casefold() not in KINDS or not value.strip():
                raise InputError(
                    f"Write the attribute {attribute!r} as kind:value, such as color:navy. "
                    f"The kinds are {', '.join(KINDS)}."
                )

    @property
    def prices(self) -> tuple[float | None, float | None]:
        return self.min_price, self.max_price

    @property
    def sizes(self) -> frozenset[str]:
        """Sizes are compared in any letter case."""
        sizes = [self.size] if isinstance(self.size, str) else self.size or ()
        return frozenset(size.strip().casefold() for size in sizes if size.strip())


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
    photo: str | None = None  # Its digest in the workspace's photos.
    image: str | None = None  # The URL or path that the catalogue gave.
    url: str | None = None


@dataclass(frozen=True)
class Recommendations:
    results: list[Result]
    model: int
    personal: bool  # Whether the user's taste shaped the list.
    signals: list[str]  # What the model learned from.
    notes: list[str]
    degraded: bool = False  # Neo4j is out of reach: stock, events and rules may be behind.


@dataclass(frozen=True)
class Rule:
    id: str
    kind: str  # One of RULE_KINDS.
    items: list[str]
    weight: float | None  # What a boost adds to a score, or a bury takes from it.
    note: str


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
    personal: bool = False
    degraded: bool = False
    given: Sequence[str] = ()  # The items that it was asked to go with, by their own ids.


@dataclass(frozen=True)
class Scores:
    scores: list[float]  # In the order of the items.
    model: int
    personal: bool
    degraded: bool
