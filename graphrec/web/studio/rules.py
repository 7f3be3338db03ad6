"""Merchandisers' rules, and a preview of what any user is shown."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from graphrec.domain import SLOTS
from graphrec.errors import GraphrecError, NotFoundError
from graphrec.progress import examples
from graphrec.recommend.answers import RULE_KINDS, Filters, Rule
from graphrec.web.fields import Field
from graphrec.web.studio.desk import REFUSALS, Desk, Fields, TheDesk

_ITEMS_SHOWN, _LOOKS_SHOWN = 12, 2

router = APIRouter()


@router.get("/rules")
def rules(desk: TheDesk, item: str = "") -> Response:
    return _rules_page(desk, Rule("", RULE_KINDS[0], [item] if item else [], None, ""))


@router.post("/rules")
def add_rule(
    desk: TheDesk,
    kind: Field,
    items: Fields,
    weight: Annotated[float | None, Form()] = None,
    note: Field = "",
) -> Response:
    draft = Rule("", kind, [item for item in items if item], weight, note)
    try:
        rule = desk.shop.rules.add(kind, draft.items, weight=weight, note=note)
    except REFUSALS as refusal:
        return _rules_page(desk, draft, refusal)
    return desk.done(f"Added the rule {_told(rule)}", "/studio/rules")


@router.post("/rule/remove")
def remove_rule(desk: TheDesk, id: Field) -> Response:
    if not (rule := next((rule for rule in desk.shop.rules.all() if rule.id == id), None)):
        raise NotFoundError("This rule has already been removed.")
    desk.shop.rules.remove(id)
    return desk.done(f"Removed the rule {_told(rule)}", "/studio/rules")


@router.get("/preview")
def preview(
    desk: TheDesk,
    given: Annotated[list[str], Query(default_factory=list)],
    user: str = "",
    slot: str = "",
    model: Annotated[str, Query(pattern=r"^\d{0,9}$")] = "",
) -> Response:
    shop, given = desk.shop, [item for item in given if item]
    form = {"user": user, "given": given, "slots": SLOTS, "versions": shop.models()}
    if not form["versions"]:
        return desk.page("preview", found=None, **form)
    who, version = user or None, int(model) if model else None
    try:
        filters = Filters(slot=slot or None)
        found = shop.recommend(who, given, filters, k=_ITEMS_SHOWN, model=version)
        looks = shop.looks.compose(who, given, k=_LOOKS_SHOWN, model=version)
    except REFUSALS as refusal:
        return desk.page("preview", refusal, found=None, **form)
    history = shop.studio.listings.history(user) if user else []
    return desk.page("preview", found=found, looks=looks, history=history, **form)


def _rules_page(desk: Desk, draft: Rule, refusal: GraphrecError | None = None) -> Response:
    rules = desk.shop.rules.all()
    shown = desk.shop.studio.listings.rows(i for rule in rules for i in rule.items[:_ITEMS_SHOWN])
    return desk.page("rules", refusal, rules=rules, items=shown, kinds=RULE_KINDS, draft=draft)


def _told(rule: Rule) -> str:
    return f"“{rule.kind.replace('_', ' ')}” for {examples(rule.items)}"
