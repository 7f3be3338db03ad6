"""Lists of items and outfits, scores and reasons."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from graphrec.api.answers import ItemList, item_list
from graphrec.api.bodies import MAX_K, MAX_LISTS, Ask, Body, FilteredAsk, Given, Id, Ids
from graphrec.api.caller import Caller
from graphrec.api.endpoint import Group, TheCaller
from graphrec.api.refusals import Problem, refusal_for
from graphrec.errors import InputError, NotFoundError
from graphrec.recommend.answers import MAX_GIVEN, Explanation, Recommendations, Scores

route = Group("lists", needs_model=True)


class ListAsk(FilteredAsk):
    k: Annotated[int, Field(ge=1, le=MAX_K)] = 10

    @property
    def quick(self) -> bool:
        return self._ranks_at_once and not self.reasons

    @property
    def _ranks_at_once(self) -> bool:
        outfits = self.filters and self.filters.outfits  # Another thread may be reading them.
        return not outfits and self.model is None


class RecommendAsk(ListAsk):
    given: Given = ()

    @property
    def likeness(self) -> Hashable | None:
        return self.model_dump_json(exclude={"user"}) if self._ranks_at_once else None


class ItemAsk(ListAsk):
    item: Id


class NextAsk(ListAsk):
    clicks: Annotated[list[Id], Field(min_length=1, max_length=MAX_GIVEN)]
    """The items of this visit, oldest first."""


def _recommend_together(calls: list[tuple[Caller, RecommendAsk]]) -> list[Callable[[], ItemList]]:
    def finish(caller: Caller, begun: Callable[[], Recommendations]) -> ItemList:
        return item_list(caller, begun())

    users, (first, ask) = [caller.user(body.user) for caller, body in calls], calls[0]
    begun = first.shop.recommend_together(
        users, ask.given, ask.chosen_filters(), k=ask.k, reasons=ask.reasons
    )
    return [partial(finish, caller, one) for (caller, _), one in zip(calls, begun, strict=True)]


@route("POST /v1/recommend", "storefront read", _recommend_together)
def recommend(caller: TheCaller, body: RecommendAsk) -> ItemList:
    """The best items or outfits for a user, to go with the given items, or both."""
    return _ask(caller, body, caller.shop.recommend, given=body.given)


@route("POST /v1/similar", "storefront read")
def similar(caller: TheCaller, body: ItemAsk) -> ItemList:
    """Items that could take this one's place."""
    return _ask(caller, body, caller.shop.lists.similar, item=body.item)


@route("POST /v1/bought-together", "storefront read")
def bought_together(caller: TheCaller, body: ItemAsk) -> ItemList:
    """What shoppers bought with this item."""
    return _ask(caller, body, caller.shop.lists.bought_together, item=body.item)


@route("POST /v1/next", "storefront read")
def next_items(caller: TheCaller, body: NextAsk) -> ItemList:
    """What a visitor may want next, from this visit's clicks. It needs no user."""
    return _ask(caller, body, caller.shop.lists.next_items, clicks=body.clicks)


@route("POST /v1/trending", "storefront read")
def trending(caller: TheCaller, body: ListAsk) -> ItemList:
    """What is chosen most of late."""
    return _ask(caller, body, caller.shop.lists.trending)


@route("POST /v1/new-in", "storefront read")
def new_in(caller: TheCaller, body: ListAsk) -> ItemList:
    """The newest items."""
    return _ask(caller, body, caller.shop.lists.new_in)


@route("POST /v1/varied", "storefront read")
def varied(caller: TheCaller, body: ListAsk) -> ItemList:
    """Items that differ from one another, to learn a new user's taste from."""
    return _ask(caller, body, caller.shop.lists.varied)


def _ask(
    caller: Caller, body: ListAsk, make: Callable[..., Recommendations], **subject: object
) -> ItemList:
    found = make(
        **subject,
        user=caller.user(body.user),
        filters=body.chosen_filters(),
        k=body.k,
        model=caller.model(body.model),
        reasons=body.reasons,
    )
    return item_list(caller, found)


class RecommendEntry(RecommendAsk):
    list: Literal["recommend"]


class ItemEntry(ItemAsk):
    list: Literal["similar", "bought-together"]


class NextEntry(NextAsk):
    list: Literal["next"]


class ListEntry(ListAsk):
    list: Literal["trending", "new-in", "varied"]


Entry = Annotated[RecommendEntry | ItemEntry | NextEntry | ListEntry, Field(discriminator="list")]
_LISTS: dict[str, Callable[[Caller, Any], ItemList]] = {
    endpoint.path.removeprefix("/v1/"): endpoint.endpoint for endpoint in route.endpoints
}


class BatchAsk(Body):
    requests: Annotated[list[Entry], Field(min_length=1, max_length=MAX_LISTS)]


@dataclass(frozen=True)
class Batch:
    answers: list[ItemList | Problem]


@route("POST /v1/batch", "storefront read")
def batch(caller: TheCaller, body: BatchAsk) -> Batch:
    """Several lists, in order. One that cannot be made leaves its problem in its place."""
    caller.spend(len(body.requests) - 1)
    answers: list[ItemList | Problem] = []
    for entry in body.requests:
        try:
            answers.append(_LISTS[entry.list](caller, entry))
        except (InputError, NotFoundError) as error:
            answers.append(refusal_for(error).problem(caller.request.state.request_id))
    return Batch(answers)


class ScoreAsk(Ask):
    items: Annotated[Ids, Field(min_length=1)]
    given: Given = ()


class ExplainAsk(Ask):
    item: Id
    given: Given = ()


@route("POST /v1/score", "read")
def score(caller: TheCaller, body: ScoreAsk) -> Scores:
    """Each item's score, in order and unfiltered. With given items and no user, the fit alone."""
    return caller.shop.lists.scores(body.items, body.user, body.given, model=body.model)


@route("POST /v1/explain", "read")
def explain(caller: TheCaller, body: ExplainAsk) -> Explanation:
    """Every reason for an item, with its evidence, and the terms of its score."""
    return caller.shop.explain(body.item, body.user, body.given, model=body.model)
