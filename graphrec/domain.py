"""The words that every step shares, and the rules of what is worn together."""

from collections.abc import Sequence
from typing import Any

SLOTS = ("top", "bottom", "one_piece", "outerwear", "shoes", "bag", "accessory", "other")
AUDIENCES = ("women", "men", "kids")
KINDS = ("color", "design", "pattern", "sleeve_length", "length", "silhouette", "sleeve", "neck")
SPLITS = ("train", "valid", "test")

# Who gave an attribute or a similarity, least trusted first.
SOURCES = ("offline", "llm", "catalog", "manual")

# An event's name in files, and its relationship type in the graph.
EVENTS = {
    "view": "VIEWED",
    "like": "LIKED",
    "dislike": "DISLIKED",
    "cart": "CARTED",
    "purchase": "PURCHASED",
}

_CLASHES = ({"top", "one_piece"}, {"bottom", "one_piece"})


def completes(given: str, wanted: str) -> bool:
    """Whether a look with a piece in slot `given` has room for one in slot `wanted`."""
    if wanted == "other":
        return False
    if given == wanted:
        return wanted == "accessory"
    return {given, wanted} not in _CLASHES


def item_name(title: str | None, category: str) -> str:
    """What to call an item: its title, or else the narrowest level of its category."""
    return title or category.rpartition(">")[2].strip()


def price_text(price: float | None, currency: str | None) -> str:
    return "" if price is None else f"{price:,.2f} {currency or ''}".strip()


def total_price(pieces: Sequence[Any]) -> tuple[float | None, str | None]:
    """With its currency. There is none if a piece lacks a price, or the currencies differ."""
    currencies = {piece.currency for piece in pieces} - {None}
    if len(currencies) > 1 or any(piece.price is None for piece in pieces):
        return None, None
    return round(float(sum(piece.price for piece in pieces)), 6), next(iter(currencies), None)


def category_levels(category: str) -> set[str]:
    """The names that select a category: `Women > Shirts` is selected by `shirts`, too."""
    return {level.strip().casefold() for level in (category, *category.split(">"))}
