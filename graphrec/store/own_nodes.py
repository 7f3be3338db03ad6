"""graphrec's nodes among others', in a database that may be shared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphrec.progress import bar
from graphrec.store.graph import Graph, Run
from graphrec.store.labels import label_keys

_PAGE = 1_000


@dataclass(frozen=True)
class Strangers:
    labels: list[str]  # Ours, on nodes that lack the label's key and so are not ours.
    types: list[str]  # Of relationships between others' nodes and ours.


def own_nodes(run: Run) -> list[str]:
    """Their element ids."""
    return run("own/nodes", keys=[*label_keys().items()])[0]["ids"]


def strangers(graph: Graph) -> Strangers:
    [found] = graph.read("own/strangers", keys=[*label_keys().items()])
    return Strangers(sorted(found["labels"]), sorted(found["types"]))


def pages(ids: Sequence[str], label: str) -> Iterator[Sequence[str]]:
    """Few enough nodes that their relationships fit in one transaction, with progress."""
    with bar(label, len(ids), "nodes") as progress:
        for start in range(0, len(ids), _PAGE):
            yield (page := ids[start : start + _PAGE])
            progress.update(len(page))


def drop_nodes(graph: Graph, ids: Sequence[str]) -> None:
    # Relationships go first, since a bestseller may have too many for one transaction.
    for page in pages(ids, "Removing relationships"):
        while graph.write("own/drop_relationships", ids=page)[0]["removed"]:
            pass
    for page in pages(ids, "Removing nodes"):
        graph.write("own/drop_nodes", ids=page)
