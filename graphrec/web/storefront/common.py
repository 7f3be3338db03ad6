"""What the shop's pages share."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from fastapi import HTTPException, Request, Response

from graphrec.errors import GraphrecError, InputError, NotFoundError
from graphrec.looks.answers import Look
from graphrec.recommend.answers import Result
from graphrec.web.pages import redirect, templates
from graphrec.web.visitors import TheShop

SLOT_NAMES = {
    "top": "Tops",
    "bottom": "Bottoms",
    "one_piece": "Dresses and one-pieces",
    "outerwear": "Coats and jackets",
    "shoes": "Shoes",
    "bag": "Bags",
    "accessory": "Accessories",
    "other": "Other",
}


@dataclass
class Masthead:
    departments: list[str] = field(default_factory=list)
    in_cart: int = 0


def masthead(request: Request) -> Masthead:
    """Error pages have one too, so it makes do with what can be had."""
    shop, viewer, found = request.app.state.shop, request.state.viewer, Masthead()
    with suppress(GraphrecError):
        if viewer.token and shop.live.version is not None:
            found.departments = shop.browse.departments()
            found.in_cart = shop.carts.count(viewer.user) if viewer.known else 0
    return found


def require_open(shop: TheShop) -> None:
    if shop.live.version is None and not shop.live.degraded:
        raise HTTPException(
            503,
            "The shop is being set up, and opens once a model is live. "
            "If it is yours: import a catalogue, then run graphrec train.",
        )


def attempt(request: Request, action: Callable[[], object], to: str, done: str = "") -> Response:
    """Go on to a page, which says that the action was done, or why not."""
    try:
        action()
    except (InputError, NotFoundError) as refusal:
        return redirect(request, to, str(refusal))
    return redirect(request, to, done)


def with_one_reason(entries: Iterable[Result | Look]) -> list[tuple[Result | Look, str]]:
    """Each with the reason that was told least so far, so that a row does not repeat itself."""
    told: Counter[str] = Counter()
    pairs = []
    for entry in entries:
        reason = min(entry.reasons, key=told.__getitem__, default="")
        told[reason] += 1
        pairs.append((entry, reason))
    return pairs


templates.filters.update(with_one_reason=with_one_reason)
templates.globals.update(masthead=masthead, slot_names=SLOT_NAMES)
