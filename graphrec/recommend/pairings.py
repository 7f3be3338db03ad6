"""GOES_WITH edges: the live scorer's best partners, for Bloom and plain Cypher."""

import uuid

import numpy as np

from graphrec.model.factors import NOBODY
from graphrec.model.ranking import best_of, chunks, marks, without
from graphrec.recommend.answers import Filters
from graphrec.recommend.recommender import Recommender
from graphrec.recommend.sieve import left_out, sieve_for
from graphrec.store.graph import Graph

_MOST_ITEMS = 10_000  # The most used ones; the edges are for browsing, not for serving.
_PER_SLOT = 2
_ITEMS_AT_ONCE = 256


def pairings_are_stale(graph: Graph, version: int) -> bool:
    return graph.read("serve/pairings_stale", model=version)[0]["stale"]


def write_pairings(recommender: Recommender) -> None:
    graph, run = recommender.graph, uuid.uuid4().hex
    rows = _pairings(recommender)
    graph.write_batches("serve/goes_with", rows, "pairings", model=recommender.version, run=run)
    while graph.write("serve/drop_old_pairings", run=run)[0]["removed"]:
        pass


def _pairings(recommender: Recommender) -> list[list[object]]:
    model, shelf, numbers = recommender.model, recommender.shelf, recommender.numbers
    known = np.flatnonzero(shelf.for_sale & (numbers != NOBODY))
    items = known[np.argsort(-model.uses[numbers[known]], kind="stable")[:_MOST_ITEMS]]
    rows: list[list[object]] = []
    # Items of one slot and audience have the same possible partners.
    for slot, audience in sorted({*zip(shelf.slots[items], shelf.audiences[items], strict=True)}):
        alike = items[(shelf.slots[items] == slot) & (shelf.audiences[items] == audience)]
        wearable = shelf.passing(sieve_for(shelf, alike[:1], Filters()))
        partners = known[wearable[known]]
        for wanted in np.unique(shelf.slots[partners]):
            pool = partners[shelf.slots[partners] == wanted]
            for given in chunks(alike, _ITEMS_AT_ONCE):
                nobody = np.full(len(given), NOBODY)
                scores = model.list_scores(nobody, numbers[given, None], numbers[pool])
                barred = [_barred_beside(recommender, one) for one in given[:, None]]
                scores = without(marks(barred, len(shelf.ids))[:, pool], scores)
                places, best = best_of(scores, _PER_SLOT)
                row, column = np.nonzero(places >= 0)
                ends = (shelf.ids[given[row]], shelf.ids[pool[places[row, column]]])
                rows += map(list, zip(*ends, best[row, column].tolist(), strict=True))
    return rows


def _barred_beside(recommender: Recommender, given: np.ndarray) -> np.ndarray:
    """As in a list: the item itself, its other colors, and what a rule keeps apart from it."""
    own = left_out(recommender.shelf, given, Filters())
    return np.append(recommender.rules.never_with(given), own)
