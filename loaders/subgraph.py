"""A part of the graph: between dates, within categories, or some hops around seeds."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any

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

    def __post_init__(self) -> None:
        if self.hops < 0:
            raise InputError(f"hops must be at least 0, not {self.hops}.")
        if _seconds(self.since, "-inf") >= _seconds(self.until, "inf"):
            raise InputError(f"since ({self.since}) must come before until ({self.until}).")

    def cut(self, data: HeteroData) -> HeteroData:
        if not (self.since or self.until or self.categories or self.items or self.users):
            return data
        data = self._between_dates(data)
        if self.categories:
            data = keep_only(data, {"item": self._in_categories(data)})
        if self.items or self.users:
            data = keep_only(data, self._around_seeds(data))
        return self._without_strays(data)

    def _between_dates(self, data: HeteroData) -> HeteroData:
        since, until = _seconds(self.since, "-inf"), _seconds(self.until, "inf")
        dated = {
            kind: ~((store.at < since) | (store.at >= until))
            for kind, store in [("outfit", data["outfit"]), *data.edge_items()]
            if "at" in store
        }
        return keep_only(data, dated)

    def _in_categories(self, data: HeteroData) -> Tensor:
        names = [category_levels(category) for category in data["category"].id]
        wanted = {category.strip().casefold() for category in self.categories}
        if absent := sorted(wanted.difference(*names)):
            raise NotFoundError(f"There is no category {examples(absent)}.")
        chosen = _mask(data, "category", [n for n, levels in enumerate(names) if levels & wanted])
        item, category = data["item", "in_category", "category"].edge_index
        return _mask(data, "item", item[chosen[category]])

    def _around_seeds(self, data: HeteroData) -> dict[str, Tensor]:
        seeds = {"item": self.items, "user": self.users}
        reached = {kind: _named(data, kind, seeds.get(kind, ())) for kind in _WALKED}
        for _ in range(self.hops):
            before = {kind: mask.clone() for kind, mask in reached.items()}
            for (source, _, target), (sources, targets) in data.edge_index_dict.items():
                if source != target and source in reached and target in reached:
                    reached[target][targets[before[source][sources]]] = True
                    reached[source][sources[before[target][targets]]] = True
        return reached

    def _without_strays(self, data: HeteroData) -> HeteroData:
        """Drop the outfits and sizes whose items are gone, and the users whose history is."""
        outfits = data["outfit", "contains", "item"].edge_index[0]
        sizes = data["item", "has_variant", "variant"].edge_index[1]
        kept = {"outfit": _mask(data, "outfit", outfits), "variant": _mask(data, "variant", sizes)}
        data = keep_only(data, kept)
        users = _named(data, "user", self.users)
        for (source, _, _), ends in data.edge_index_dict.items():
            if source == "user":
                users[ends[0]] = True
        return keep_only(data, {"user": users})


def keep_only(data: HeteroData, masks: Mapping[Any, Tensor]) -> HeteroData:
    """A copy with only the marked nodes and edges of each type that has a mask.

    PyG's own `subgraph` cannot cut the lists of ids.
    """
    import torch

    part = copy.copy(data)
    nodes = {kind: masks.get(kind, ~_mask(data, kind, [])) for kind in data.node_types}
    for kind in masks.keys() & nodes.keys():
        kept = nodes[kind]
        part[kind].update({k: v[kept] for k, v in data[kind].items() if torch.is_tensor(v)})
        part[kind].id = list(compress(data[kind].id, kept.tolist()))
        part[kind].num_nodes = len(part[kind].id)
    for kind, edges in data.edge_items():
        sources, targets = nodes[kind[0]], nodes[kind[2]]
        kept = sources[edges.edge_index[0]] & targets[edges.edge_index[1]] & masks.get(kind, True)
        part[kind].update({name: value[..., kept] for name, value in edges.items()})
        a, b = part[kind].edge_index
        part[kind].edge_index = torch.stack([sources.cumsum(0)[a], targets.cumsum(0)[b]]) - 1
    return part


def _mask(data: HeteroData, kind: str, rows: Tensor | list[int]) -> Tensor:
    import torch

    mask = torch.zeros(data[kind].num_nodes, dtype=torch.bool)
    mask[rows] = True
    return mask


def _named(data: HeteroData, kind: str, ids: Sequence[str]) -> Tensor:
    wanted = set(ids)
    if absent := sorted(wanted.difference(data[kind].id)):
        raise NotFoundError(f"There is no {kind} {examples(absent)} in this part of the graph.")
    return _mask(data, kind, [row for row, name in enumerate(data[kind].id) if name in wanted])


def _seconds(date: str | None, default: str) -> float:
    if not date:
        return float(default)
    from graphrec.loaders import cells

    [milliseconds] = cells.times([str(date)])
    if isinstance(milliseconds, cells.Bad):
        raise InputError(f"{date!r} {milliseconds.cause}.")
    return milliseconds / 1000
