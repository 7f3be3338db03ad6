"""Items as lists need them, read from the graph: all, or just a few that changed."""

from collections.abc import Sequence
from sys import intern
from typing import Any, NamedTuple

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

    @property
    def identity(self) -> tuple[object, ...]:
        """What it is, which seldom changes; not how it is offered."""
        return (*self[: self._fields.index("available")], self.listed_at)


class Traits(NamedTuple):
    attributes: tuple[str, ...] = ()  # "kind:name"
    sizes: tuple[str, ...] = ()
    sizes_in_stock: tuple[str, ...] = ()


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


def _size(name: object) -> str:
    return intern(str(name).strip().casefold())


def _rows(graph: Graph, query: str, ids: Sequence[str] | None) -> list[list[Any]]:
    if ids is None:
        return graph.table(query, ids=[]).to_numpy().tolist()
    return graph.read(query, after="", limit=0, ids=list(ids))[0]["rows"]
