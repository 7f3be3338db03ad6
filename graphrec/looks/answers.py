"""What callers get back of looks."""

from dataclasses import dataclass

from graphrec.recommend.answers import Result

MAX_LOOKS = 50
MAX_PIECES = 12


@dataclass(frozen=True)
class Look:
    items: list[Result]  # Garments first. Each one's score is how well it suits the others.
    score: float
    price: float | None  # Of the pieces to buy; None if one has no price, or currencies differ.
    currency: str | None
    reasons: list[str]
    to_buy: list[str]  # The ids of the pieces that the user does not own.


@dataclass(frozen=True)
class LookList:
    results: list[Look]
    model: int
    personal: bool  # Whether the model knows the user.
    learned: bool  # Whether the model has seen outfits or orders.
    degraded: bool  # Whether the database was out of reach.
    notes: list[str]  # What could not be met.
    given: list[str]  # The ids of the pieces that were kept, even if a product's id named them.


@dataclass(frozen=True)
class Judgement:
    items: list[Result]
    score: float
    fit: float  # From 0 to 1: the share of other pieces that would suit less, on average.
    weakest: str  # The id of the piece to swap first.
    problems: list[str]  # The rules that it breaks, its clashes, and what it lacks.
    reasons: list[str]
    model: int
    personal: bool
    learned: bool
    degraded: bool
