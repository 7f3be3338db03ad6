"""Items by id, as pages show them. An id that has left the catalogue is left out."""

from collections.abc import Iterable

from graphrec.domain import SLOTS
from graphrec.recommend.answers import Result
from graphrec.recommend.shelf import Shelf


def items_of(shelf: Shelf, ids: Iterable[str]) -> list[Result]:
    return [shelf.result(shelf.place_of[id], 0.0, []) for id in ids if id in shelf.place_of]


def pieces_of(shelf: Shelf, ids: Iterable[str]) -> list[Result]:
    """In the order of a look: garments first."""
    return sorted(items_of(shelf, ids), key=lambda item: SLOTS.index(item.slot))
