"""What shoppers do in the shop: browse, like, fill a cart and sometimes buy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from graphrec.demo.looks import Look
from graphrec.demo.tastes import Shopper
from graphrec.demo.timeline import DAYS, OPENING
from graphrec.demo.wardrobe import Item


@dataclass(frozen=True)
class Event:
    user_id: str
    event: str
    target: Item | Look
    at: datetime
    visit_id: str
    order_id: str | None = None


def make_events(
    shoppers: Sequence[Shopper], items: Sequence[Item], looks: Sequence[Look], rng: Random
) -> list[Event]:
    """Everybody's events, oldest first."""
    events: list[Event] = []
    visits = orders = 0
    for shopper in shoppers:
        browser = _Browser(shopper, items, looks, rng)
        for day in sorted(rng.sample(range(DAYS), shopper.visits)):
            # Early enough to end on the same day, so that no visit straddles the split.
            at = OPENING + timedelta(days=day, minutes=rng.randrange(7 * 60, 22 * 60))
            steps = list(browser.visit(at))
            visits += 1
            orders += any(event == "purchase" for event, _ in steps)
            for event, target in steps:
                order_id = None
                if event == "purchase":
                    order_id = f"order-{orders:04}"
                else:
                    at += timedelta(seconds=rng.randint(5, 90))
                events.append(Event(shopper.id, event, target, at, f"visit-{visits:04}", order_id))
    return sorted(events, key=lambda event: event.at)


class _Browser:
    """One shopper, who remembers what they have already judged and bought."""

    def __init__(
        self, shopper: Shopper, items: Sequence[Item], looks: Sequence[Look], rng: Random
    ) -> None:
        self.taste = taste = shopper.taste
        self.rng = rng
        self.items = [item for item in items if item.product.audience == taste.audience]
        self.likings = [taste.liking(item) for item in self.items]
        self.looks = [
            look
            for look in looks
            if (look.taste.audience, look.taste.style) == (taste.audience, taste.style)
            and look.creator != shopper.id
        ]
        self.judged: set[str] = set()
        self.bought: set[str] = set()

    def visit(self, start: datetime) -> Iterator[tuple[str, Item | Look]]:
        rng = self.rng
        cart: list[Item] = []
        for item in dict.fromkeys(rng.choices(self.items, self.likings, k=rng.randint(2, 6))):
            yield "view", item
            if rng.random() < 0.45 * self.taste.liking(item) and self._first_verdict(item):
                yield "like", item
            if rng.random() < 0.2 * self.taste.liking(item):
                cart.append(item)

        if look := self._pick_look(start):
            yield "view", look
            if self._suits(look) and rng.random() < 0.8 and self._first_verdict(look):
                yield "like", look
                if rng.random() < 0.35:
                    # The order then holds pieces that go together, as a real one often does.
                    cart = list(look.items[: rng.randint(2, 3)])

        stray = rng.choice(self.items)
        if self.taste.liking(stray) < 0.02 and rng.random() < 0.3 and self._first_verdict(stray):
            yield "view", stray
            yield "dislike", stray

        cart = [item for item in cart if item.id not in self.bought]
        yield from (("cart", item) for item in cart)
        if rng.random() < 0.7:
            self.bought.update(item.id for item in cart)
            yield from (("purchase", item) for item in cart)

    def _pick_look(self, moment: datetime) -> Look | None:
        shown = [look for look in self.looks if look.created_at < moment]
        if not shown:
            return None
        return self.rng.choices(shown, [12 if self._suits(look) else 1 for look in shown])[0]

    def _suits(self, look: Look) -> bool:
        return look.items[0].color.family == self.taste.palette

    def _first_verdict(self, target: Item | Look) -> bool:
        first = target.id not in self.judged
        self.judged.add(target.id)
        return first
