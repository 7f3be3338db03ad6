"""A cart as the shopper sees it: its lines beside today's prices and stock."""

import hashlib
from dataclasses import dataclass

from graphrec.recommend.answers import Result
from graphrec.shopping.sizes import Size

MAX_LINES = 50
MAX_QUANTITY = 10


@dataclass(frozen=True)
class Line:
    id: str
    item: Result
    sku: str | None  # None for an item without sizes, or until one is chosen.
    quantity: int
    sizes: list[Size]
    for_sale: bool

    @property
    def size(self) -> Size | None:
        return next((size for size in self.sizes if size.sku == self.sku), None)

    @property
    def price(self) -> float | None:
        return None if self.item.price is None else self.item.price * self.quantity

    @property
    def shortage(self) -> str | None:
        """Why the shop cannot supply it."""
        if not self.for_sale:
            return "This item is no longer available."
        if self.sku is not None and (self.size is None or self.size.left == 0):
            return "This size is sold out."
        if self.size and self.size.left is not None and self.size.left < self.quantity:
            return f"Only {self.size.left} left in this size."
        return None

    @property
    def problem(self) -> str | None:
        """Why it cannot be checked out."""
        return self.shortage or ("Choose a size." if self.sizes and not self.size else None)


@dataclass(frozen=True)
class Cart:
    lines: list[Line]

    @property
    def totals(self) -> dict[str | None, float]:
        """By currency. Lines without a price add nothing."""
        totals: dict[str | None, float] = {}
        for line in self.lines:
            if line.price is not None:
                totals[line.item.currency] = totals.get(line.item.currency, 0) + line.price
        return totals

    @property
    def ready(self) -> bool:
        return bool(self.lines) and not any(line.problem for line in self.lines)

    @property
    def order(self) -> str:
        """The id of the order that it would become. Any change, even of a price, gives another."""
        facts = [(line.id, line.sku, line.quantity, line.item.price) for line in self.lines]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
