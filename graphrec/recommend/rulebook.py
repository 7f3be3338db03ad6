"""The merchandisers' rules, laid over the shelf's places."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from graphrec.recommend.answers import Rule
from graphrec.recommend.choosing import Steering
from graphrec.recommend.shelf import Shelf
from graphrec.store.graph import Graph


def read_rules(graph: Graph) -> list[Rule]:
    return [Rule(**row) for row in graph.read("rules/all")]


def hidden_by(rules: Iterable[Rule]) -> frozenset[str]:
    return frozenset(item for rule in rules if rule.kind == "hide" for item in rule.items)


class Rulebook:
    """What a rule hides is already missing from the shelf's `for_sale`."""

    def __init__(self, rules: Sequence[Rule], shelf: Shelf) -> None:
        self.all = rules
        self.adjustments = np.zeros(len(shelf.items))  # [places]: boosts less buries.
        self.pins: dict[int, int] = {}  # Each pinned place's turn.
        self.apart: list[list[int]] = []  # No two of one list are worn together.
        self._apart_from: dict[int, list[list[int]]] = defaultdict(list)
        for rule in rules:
            places = [shelf.place_of[item] for item in rule.items if item in shelf.place_of]
            if rule.kind == "pin":
                for place in places:
                    self.pins.setdefault(place, len(self.pins))
            elif rule.kind == "never_together":
                self.apart.append(places)
                for place in places:
                    self._apart_from[place].append(places)
            elif rule.weight:
                self.adjustments[places] += rule.weight if rule.kind == "boost" else -rule.weight
        self.steering = Steering(self.adjustments, self.pins)

    def never_with(self, places: Iterable[int] | np.ndarray) -> np.ndarray:
        """The places that a rule keeps apart from any of these."""
        others = {
            other
            for place in places
            for group in self._apart_from.get(place, ())
            for other in group
            if other != place
        }
        return np.array(sorted(others), int)
