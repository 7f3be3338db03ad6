"""Visitors, and all that is stored of a user."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from graphrec.access.tokens import LONGEST_LIFE
from graphrec.api.bodies import Body, Id
from graphrec.api.caller import TOKEN_HEADER
from graphrec.api.endpoint import Group, TheCaller
from graphrec.api.refusals import Refusal
from graphrec.writes.users import Erased

route = Group("users", writes=True)


class Joining(Body):
    visitor: Id
    customer: Id


class VisitorJoining(Body):
    visitor_token: Annotated[str, Field(max_length=1_000)]


@dataclass(frozen=True)
class Visitor:
    visitor: str
    token: str
    expires_in: int


@route("POST /v1/visitors", "storefront")
def new_visitor(caller: TheCaller) -> Visitor:
    """An anonymous visitor's id and user token. Nothing is stored until their first event."""
    caller.service.rates.visitors.spend(caller.address)
    return Visitor(*caller.shop.keys.tokens.new_visitor(caller.key.id), LONGEST_LIFE)


@route("POST /v1/visitors/join", "storefront")
def join_visitor(caller: TheCaller, body: VisitorJoining) -> None:
    """Give a visitor's history to the customer whose user token is sent, once they log in."""
    customer = caller.bearer
    visitor = caller.shop.keys.tokens.check(caller.key.id, body.visitor_token)
    if not customer or customer.visitor or not visitor.visitor:
        raise Refusal(
            403, f"Send the customer's token in {TOKEN_HEADER}, and the visitor's in the body."
        )
    caller.shop.users.join(visitor.user, customer.user)


@route("POST /v1/users/join", "write")
def join_user(caller: TheCaller, body: Joining) -> None:
    """Give the history under a visitor's id to a customer."""
    caller.shop.users.join(body.visitor, body.customer)


@route("GET /v1/users/{user:path}", "admin")
def export_user(caller: TheCaller, user: Id) -> dict[str, Any]:
    """All that is stored of a user."""
    found = caller.shop.users.export(user)
    caller.note("Exported a user's data")
    return found


@route("DELETE /v1/users/{user:path}", "admin")
def erase_user(caller: TheCaller, user: Id) -> Erased:
    """Erase a user. They are served as unknown at once, and are in no later model."""
    erased = caller.shop.users.erase(user)
    caller.note("Erased a user")
    return erased
