"""Whole looks."""

from typing import Annotated

from pydantic import Field

from graphrec.api.answers import Judgement, LookList, judgement, look_list
from graphrec.api.bodies import Ask, FilteredAsk, Id, Price
from graphrec.api.endpoint import Group, TheCaller
from graphrec.looks.answers import MAX_PIECES

route = Group("looks", needs_model=True)

MAX_LOOKS = 20
Pieces = Annotated[tuple[Id, ...], Field(max_length=MAX_PIECES)]


class LooksAsk(FilteredAsk):
    k: Annotated[int, Field(ge=1, le=MAX_LOOKS)] = 5
    budget: Price | None = None
    """For the pieces to buy, together."""


class ComposeAsk(LooksAsk):
    given: Pieces = ()
    """Items that every look holds."""
    wardrobe: bool = False
    """Build on what the user has bought."""


class SwapAsk(LooksAsk):
    items: Annotated[Pieces, Field(min_length=1)]
    piece: Id
    """The one of the items to replace."""


class JudgeAsk(Ask):
    items: Annotated[Pieces, Field(min_length=2)]
    reasons: bool = True


@route("POST /v1/looks", "storefront read")
def compose_looks(caller: TheCaller, body: ComposeAsk) -> LookList:
    """Whole looks for a user, around the given items, or both."""
    found = caller.shop.looks.compose(
        caller.user(body.user),
        body.given,
        body.chosen_filters(),
        budget=body.budget,
        wardrobe=body.wardrobe,
        k=body.k,
        model=caller.model(body.model),
        reasons=body.reasons,
    )
    return look_list(caller, found)


@route("POST /v1/looks/swap", "storefront read")
def swap_piece(caller: TheCaller, body: SwapAsk) -> LookList:
    """The same look with one piece replaced."""
    found = caller.shop.looks.swap(
        body.items,
        body.piece,
        caller.user(body.user),
        body.chosen_filters(),
        budget=body.budget,
        k=body.k,
        model=caller.model(body.model),
        reasons=body.reasons,
    )
    return look_list(caller, found)


@route("POST /v1/looks/judge", "storefront read")
def judge_look(caller: TheCaller, body: JudgeAsk) -> Judgement:
    """How well these items go together, and which to swap first."""
    user, model = caller.user(body.user), caller.model(body.model)
    found = caller.shop.looks.judge(body.items, user, model=model, reasons=body.reasons)
    return judgement(caller, found)
