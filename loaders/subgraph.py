"""A part of the graph: between dates, within categories, or some hops around seeds."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphrec.domain import category_levels
from graphrec.errors import InputError, NotFoundError
from graphrec.progress import examples

if TYPE_CHECKING:
    from torch import Tensor
    from torch_geometric.data import HeteroData

_WALKED = ("item", "outfit", "user")


@dataclass(frozen=True)
class Subgraph:
    since: str | None = None  # Events and outfits from this date on; undated ones stay.
    until: str | None = None  # ... and before this one.
    categories: Sequence[str] = ()  # Items with one of these as a level of their category.
    items: Sequence[str] = ()  # Seeds.
    users: Sequence[str] = ()
    hops: int = 2  # Steps from the seeds over events, outfits and their creators.

    def cut(self, data: "HeteroData") -> "HeteroData":
        if not (self.since or self.until or self.categories or self.items or self.users):
            return data
        data = self._between_dates(data)
        if self.categories:
            data = data.subgraph({"item": self._in_categories(data)})
        if self.items or self.users:
            data = data.subgraph(self._around_seeds(data))
        return _without_strays(data)

    def _between_dates(self, data: "HeteroData") -> "HeteroData":
        since, until = _seconds(self.since, "-inf"), _seconds(self.until, "inf")

        def inside(at: "Tensor") -> "Tensor":
            return ~((at < since) | (at >= until))

        dated = {kind: inside(edges.at) for kind, edges in data.edge_items() if "at" in edges}
        data = copy.copy(data).edge_subgraph(dated)
        return data.subgraph({"outfit": inside(data["outfit"].at)})

    def _in_categories(self, data: "HeteroData") -> "Tensor":
        names = [category_levels(category) for category in data["category"].id]
        if absent := [c for c in self.categories if all(c.casefold() not in n for n in names)]:
            raise NotFoundError(f"There is no category {examples(absent)}.")
        wanted = {category.casefold() for category in self.categories}
        item, category = data["item", "in_category", "category"].edge_index
        return item[item.new_tensor([bool(n & wanted) for n in names]).bool()[category]].unique()

    def _around_seeds(self, data: "HeteroData") -> dict[str, "Tensor"]:
        import torch

        reached = {kind: torch.zeros(data[kind].num_nodes, dtype=torch.bool) for kind in _WALKED}
        for kind, seeds in (("item", self.items), ("user", self.users)):
            if absent := sorted({*seeds} - {*data[kind].id}):
                raise NotFoundError(f"There is no {kind} {examples(absent)} in this graph.")
            reached[kind][[data[kind].id.index(seed) for seed in seeds]] = True
        for _ in range(self.hops):
            before = {kind: mask.clone() for kind, mask in reached.items()}
            for (source, _, target), (sources, targets) in data.edge_index_dict.items():
                if source != target and source in reached and target in reached:
                    reached[target][targets[before[source][sources]]] = True
                    reached[source][sources[before[target][targets]]] = True
        return reached


def _without_strays(data: "HeteroData") -> "HeteroData":
    """Drop the outfits and sizes whose items are gone."""
    return data.subgraph(
        {
            "outfit": data["outfit", "contains", "item"].edge_index[0].unique(),
            "variant": data["item", "has_variant", "variant"].edge_index[1].unique(),
        }
    )


def _seconds(date: str | None, default: str) -> float:
    if date is None:
        return float(default)
    from graphrec.loaders import cells

    [milliseconds] = cells.times([str(date)])
    if isinstance(milliseconds, cells.Bad):
        raise InputError(f"{date!r} {milliseconds.cause}.")
    return milliseconds / 1000
