"""What users do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from graphrec.api.bodies import MAX_ROWS, Body, Id
from graphrec.api.caller import Caller
from graphrec.api.endpoint import Group, TheCaller
from graphrec.api.refusals import Refusal
from graphrec.domain import EVENTS
from graphrec.writes.events import Event, Recorded

route = Group("events", writes=True)


class NewEvent(Body):
    """It names an item or an outfit. A storefront key sends no purchase, time, order or rating."""

    user: Id | None = None
    """With a storefront key, leave it out: the user token names the user."""
    event: Literal[tuple(EVENTS)]  # type: ignore[valid-type]
    item: Id | None = None
    outfit: Id | None = None
    key: Id | None = None
    """The idempotency key, unique among the user's events. With one, a retry adds nothing."""
    at: AwareDatetime | None = None
    """When it happened, if not now."""
    order_id: Id | None = None
    visit_id: Id | None = None
    rating: float | None = None


class NewEvents(Body):
    events: Annotated[list[NewEvent], Field(min_length=1, max_length=MAX_ROWS)]


class Undo(Body):
    user: Id | None = None
    event: Literal["like", "dislike"]
    item: Id | None = None
    outfit: Id | None = None


@route("POST /v1/events", "storefront write")
def record_event(caller: TheCaller, body: NewEvent) -> Recorded:
    """Store one event. The answer comes once Neo4j has committed it."""
    return _record(caller, [body])


@route("POST /v1/events/batch", "storefront write")
def record_events(caller: TheCaller, body: NewEvents) -> Recorded:
    """Store all of the events, or none."""
    return _record(caller, body.events)


@route("POST /v1/events/undo", "storefront write")
def undo_event(caller: TheCaller, body: Undo) -> None:
    """Take back a like or a dislike."""
    user = caller.require_user(body.user)
    _spend(caller, 1)
    caller.shop.events.undo(user, body.event, body.item, body.outfit)


def _record(caller: Caller, bodies: Sequence[NewEvent]) -> Recorded:
    events = [_event(caller, body) for body in bodies]
    _spend(caller, len(events))
    recorded = caller.shop.events.record(events)
    caller.service.metrics.events.inc(recorded.new)
    return recorded


def _event(caller: Caller, body: NewEvent) -> Event:
    user = caller.require_user(body.user)
    needs_trust = body.event == "purchase" or (body.at, body.order_id, body.rating) != (None,) * 3
    if needs_trust and caller.key.public:
        raise Refusal(
            403,
            "A storefront key cannot give a purchase, `at`, `order_id` or `rating`. "
            "Send those from your backend, with a write key.",
        )
    return replace(Event(**vars(body)), user=user)


def _spend(caller: Caller, events: int) -> None:
    if caller.key.public:
        caller.service.rates.public_events.spend(caller.address, events)
