"""Merchandisers' rules."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from graphrec.api.bodies import Body, Id, Ids
from graphrec.api.endpoint import Group, TheCaller
from graphrec.recommend.answers import RULE_KINDS, Rule
from graphrec.recommend.rules import MAX_NOTE, MAX_WEIGHT

route = Group("rules", writes=True)


class NewRule(Body):
    kind: Literal[RULE_KINDS]  # type: ignore[valid-type]
    items: Annotated[Ids, Field(min_length=1)]
    weight: Annotated[float, Field(gt=0, le=MAX_WEIGHT)] | None = None
    """For boost and bury only."""
    note: Annotated[str, Field(max_length=MAX_NOTE)] = ""


@dataclass(frozen=True)
class Rules:
    rules: list[Rule]


@route("GET /v1/rules", "read write")
def list_rules(caller: TheCaller) -> Rules:
    """Every rule, oldest first."""
    return Rules(caller.shop.rules.all())


@route("POST /v1/rules", "write")
def add_rule(caller: TheCaller, body: NewRule) -> Rule:
    """Pin, boost, bury or hide items, or keep them from being worn together."""
    rule = caller.shop.rules.add(body.kind, body.items, weight=body.weight, note=body.note)
    caller.note(f"Added the {rule.kind} rule {rule.id}")
    return rule


@route("DELETE /v1/rules/{id}", "write")
def remove_rule(caller: TheCaller, id: Id) -> None:
    """Remove a rule."""
    caller.shop.rules.remove(id)
    caller.note(f"Removed the rule {id}")
