"""Add, list and remove the merchandisers' rules, which are stored in the graph."""

import secrets
from collections.abc import Sequence

from graphrec.errors import InputError, NotFoundError
from graphrec.recommend.answers import RULE_KINDS, Rule
from graphrec.recommend.rulebook import read_rules
from graphrec.recommend.shelf import places_in
from graphrec.store.changes import Changes, publish
from graphrec.store.graph import Run
from graphrec.workspace import Workspace

MAX_ITEMS = 1_000
MAX_NOTE = 500
MAX_WEIGHT = 100.0
_USUAL_WEIGHTS = {"boost": 1.0, "bury": MAX_WEIGHT}  # A buried item goes behind all the others.


class Rules:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def add(
        self, kind: str, items: Sequence[str], *, weight: float | None = None, note: str = ""
    ) -> Rule:
        """Pin, boost, bury or hide the items, or keep them from being worn together."""
        rule = _checked(kind.replace("-", "_"), items, weight, note or "")

        def store(run: Run) -> Changes:
            facts = {"id": rule.id, "kind": rule.kind, "weight": rule.weight, "note": rule.note}
            linked = run("rules/add", rule=facts, items=rule.items)
            places_in({row["item"]: n for n, row in enumerate(linked)}, rule.items, "item")
            return Changes(rules=True)

        publish(self._workspace, store)
        return rule

    def all(self) -> list[Rule]:
        """The oldest first, which is also the order of pins."""
        return read_rules(self._workspace.graph)

    def remove(self, id: str) -> None:
        def delete(run: Run) -> Changes:
            if not run("rules/remove", id=id)[0]["removed"]:
                raise NotFoundError(f"There is no rule {id!r}. See `graphrec rules list`.")
            return Changes(rules=True)

        publish(self._workspace, delete)


def _checked(kind: str, items: Sequence[str], weight: float | None, note: str) -> Rule:
    if kind not in RULE_KINDS:
        raise InputError(f"There is no rule {kind!r}. Choose from {', '.join(RULE_KINDS)}.")
    if isinstance(items, str):
        raise InputError(f"Give items as a list of ids, such as [{items!r}].")
    items, least = list(dict.fromkeys(items)), 2 if kind == "never_together" else 1
    if not least <= len(items) <= MAX_ITEMS:
        raise InputError(f"A {kind} rule takes from {least} to {MAX_ITEMS:,} different items.")
    if weight is not None and kind not in _USUAL_WEIGHTS:
        raise InputError("Only boost and bury take a weight. Leave it out.")
    if weight is not None and not 0 < weight <= MAX_WEIGHT:
        raise InputError(f"A weight must be above 0, and at most {MAX_WEIGHT:g}.")
    if len(note) > MAX_NOTE:
        raise InputError(f"A note can have at most {MAX_NOTE} characters.")
    weight = _USUAL_WEIGHTS.get(kind) if weight is None else float(weight)
    return Rule(secrets.token_hex(4), kind, items, weight, note)
