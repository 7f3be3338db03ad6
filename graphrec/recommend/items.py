"""Items as lists need them, read from the graph: all, or just a few that changed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from sys import intern
from typing import Any, NamedTuple

import numpy as np

from graphrec.store.graph import Graph


class Item(NamedTuple):
    """The columns of cypher/serve/shelf."""

    id: str
    product: str | None
    slot: str | None
    audience: str | None
    category: str | None
    placeholder: bool
    available: bool
    title: str | None
    price: float | None
    currency: str | None
    photo: str | None
    image: str | None
    url: str | None
    listed_at: int | None
    hidden: bool

    @property
    def identity(self) -> tuple[object, ...]:
        """What it is, which seldom changes; not how it is offered."""
        return (*self[: self._fields.index("available")], self.listed_at)


class Traits(NamedTuple):
    attributes: tuple[str, ...] = ()  # "kind:name"
    sizes: tuple[str, ...] = ()
    sizes_in_stock: tuple[str, ...] = ()


class TraitIndex:
    """The places of the items that have each attribute or size."""

    def __init__(self, by_place: Sequence[Traits]) -> None:
        self._count = len(by_place)
        self.attributes = _inverted(traits.attributes for traits in by_place)
        self.sizes = _inverted(traits.sizes for traits in by_place)
        self.sizes_in_stock = _inverted(traits.sizes_in_stock for traits in by_place)
        self.sizeless = np.array([not traits.sizes for traits in by_place], bool)

    def any_of(self, names: Iterable[str], places: Mapping[str, np.ndarray]) -> np.ndarray:
        """Marks the items that one of this index's mappings has under one of the names."""
        marked = np.zeros(self._count, bool)
        for name in places.keys() & set(names):
            marked[places[name]] = True
        return marked


def read_items(graph: Graph, ids: Sequence[str] | None = None) -> dict[str, Item]:
    return {row[0]: Item._make(row) for row in _rows(graph, "serve/shelf", ids)}


def read_traits(graph: Graph, ids: Sequence[str] | None = None) -> dict[str, Traits]:
    return {
        item: Traits(
            tuple(sorted(map(intern, attributes))),
            tuple(sorted({_size(size) for size, _ in sizes})),
            tuple(sorted({_size(size) for size, in_stock in sizes if in_stock})),
        )
        for item, attributes, sizes in _rows(graph, "serve/traits", ids)
    }


def read_families(graph: Graph) -> dict[str, str]:
    """The family's name for each "kind:name" that has one."""
    [page] = graph.read("export/values")
    return {f"{kind}:{name}": family for kind, name, family in page["rows"] if family}


def _inverted(names_by_place: Iterable[Iterable[str]]) -> dict[str, np.ndarray]:
    places = defaultdict(list)
    for place, names in enumerate(names_by_place):
        for name in names:
            places[name].append(place)
    return {name: np.array(found) for name, found in places.items()}


def _size(name: object) -> str:
    return intern(str(name).strip().casefold())


def _rows(graph: Graph, query: str, ids: Sequence[str] | None) -> list[list[Any]]:
    if ids is None:
        return graph.table(query, ids=[]).to_numpy().tolist()
    return graph.read(query, after="", limit=0, ids=list(ids))[0]["rows"]
