"""Neo4j to PyTorch Geometric's `HeteroData`, with every node and edge type.

Nodes are sorted by id and edges by their ends, so the order of import leaves no trace.
Rows marked `test` are not read.
"""

import time
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch_geometric.data import HeteroData

from graphrec.domain import AUDIENCES, EVENTS, KINDS, SLOTS
from graphrec.store.graph import Graph

_CLOCKS_DIFFER = 86_400  # Seconds, at most.


def read_hetero(graph: Graph, items: pd.DataFrame, history: bool = True) -> HeteroData:
    """The graph around `items`, which is the frame of `read_items`."""
    builder = _Builder()
    _add_catalog(builder, items, graph.table("export/variants"))
    _add_attributes(builder, graph)
    if not history:
        return builder.data
    _add_history(builder, graph.table("export/outfits"), graph.table("export/event_lists"))
    pairings = graph.table("export/goes_with")
    builder.edges(
        "item goes_with item", pairings["item"], pairings.other, score=_real(pairings.score)
    )
    return builder.data


class _Builder:
    def __init__(self) -> None:
        self.data = HeteroData()
        self._ids: dict[str, pd.Index] = {}

    def nodes(self, kind: str, ids: Any, /, **columns: np.ndarray) -> None:
        names = pd.Index(np.asarray(ids, object), dtype=object)
        first = np.flatnonzero(~names.duplicated())
        first = first[names.to_numpy()[first].argsort(kind="stable")]  # Quick if sorted already.
        self._ids[kind] = distinct = names[first]
        self.data[kind].num_nodes = len(distinct)
        self.data[kind].id = distinct.tolist()
        for name, column in columns.items():
            self.data[kind][name] = torch.tensor(column[first])

    def edges(self, kind: str, sources: Any, targets: Any, **columns: np.ndarray) -> None:
        source, relation, target = kind.split()
        ends = np.stack([self._numbers(source, sources), self._numbers(target, targets)])
        varied = (column for column in columns.values() if len(pd.unique(column)) > 1)
        order = np.lexsort((*varied, ends[0] * (len(self._ids[target]) + 1) + ends[1]))
        # Reads in several queries can meet an edge whose node was written after they passed it.
        order = order[(ends[:, order] >= 0).all(axis=0)]
        store = self.data[source, relation, target]
        store.edge_index = torch.tensor(ends[:, order])
        for name, column in columns.items():
            store[name] = torch.tensor(column[order])

    def _numbers(self, kind: str, ids: Any) -> np.ndarray:
        return self._ids[kind].get_indexer(pd.Index(np.asarray(ids, object), dtype=object))


def _add_catalog(builder: _Builder, items: pd.DataFrame, variants: pd.DataFrame) -> None:
    builder.nodes(
        "item",
        items.index,
        slot=_position(items.slot, SLOTS, missing=SLOTS.index("other")),
        audience=_position(items.audience, AUDIENCES),
        product=_group(items.product_id),
        title=_group(items.title),
        price=_real(items.price),
        listed_at=_seconds(items.listed_at),
        available=items.available.to_numpy(),
    )
    builder.nodes("category", items.category[items.category != ""])
    builder.edges("item in_category category", items.index, items.category)
    sizes = _joined(variants, "item", "sku")
    builder.nodes("variant", sizes, stock=_real(variants.stock))
    builder.edges("item has_variant variant", variants["item"], sizes)


def _add_attributes(builder: _Builder, graph: Graph) -> None:
    values = graph.table("export/values")
    values = values[values.kind.isin(KINDS)]
    names = _joined(values, "kind", "name")
    builder.nodes("attribute_value", names, kind=_position(values.kind, KINDS))

    members = values[values.family.notna()]
    families = _joined(members, "kind", "family")
    builder.nodes("family", families)
    builder.edges("attribute_value in_family family", names[members.index], families)

    has = graph.table("export/attributes")
    builder.edges("item has_attribute attribute_value", has["item"], _joined(has, "kind", "name"))

    pairs = graph.table("export/similarities")
    a, b = _joined(pairs, "kind", "a"), _joined(pairs, "kind", "b")
    builder.edges(
        "attribute_value similar_to attribute_value",
        pd.concat([a, b]),
        pd.concat([b, a]),
        score=np.tile(_real(pairs.score), 2),
    )


def _add_history(builder: _Builder, outfits: pd.DataFrame, events: pd.DataFrame) -> None:
    """`events` has a row for each kind of event, with a list for each fact."""
    sizes = np.fromiter(map(len, events.user), int)

    def listed(name: str, kind: type = object) -> np.ndarray:
        return np.array(list(chain.from_iterable(events[name])), kind)

    users, targets = listed("user"), listed("target")
    builder.nodes("user", np.concatenate([outfits.user.dropna(), users]))
    outfits = outfits[outfits["items"].map(bool).astype(bool)]
    builder.nodes("outfit", outfits.id, at=_past(_seconds(outfits["at"])), valid=_is_valid(outfits))
    pieces = outfits[["id", "items"]].explode("items")
    builder.edges("outfit contains item", pieces.id, pieces["items"])
    builder.edges("user created outfit", outfits.user, outfits.id)

    columns: Mapping[str, np.ndarray] = {
        "at": _past(listed("at", np.float64)),
        "order": _group(listed("order")),
        "visit": _group(listed("visit")),
        "rating": listed("rating", np.float32),
        "valid": events.valid.to_numpy(bool).repeat(sizes),
    }
    for relationship in EVENTS.values():
        for target in ("item", "outfit"):
            kinds = events.type.eq(relationship) & events.on_outfit.eq(target == "outfit")
            chosen = kinds.to_numpy(bool).repeat(sizes)
            builder.edges(
                f"user {relationship.lower()} {target}",
                users[chosen],
                targets[chosen],
                **{name: column[chosen] for name, column in columns.items()},
            )


def _joined(rows: pd.DataFrame, owner: str, name: str) -> pd.Series:
    return rows[owner] + ":" + rows[name]


def _position(names: pd.Series, known: Sequence[str], missing: int = -1) -> np.ndarray:
    positions = pd.Index(known).get_indexer(names)
    return np.where(positions < 0, missing, positions)


def _group(labels: pd.Series | np.ndarray) -> np.ndarray:
    """Equal numbers for equal labels, and -1 for none."""
    numbers, distinct = pd.factorize(labels, sort=True)
    return np.maximum(numbers - int("" in distinct[:1]), -1)


def _real(numbers: pd.Series) -> np.ndarray:
    return numbers.to_numpy(np.float32, na_value=np.nan)


def _seconds(times: pd.Series) -> np.ndarray:
    return times.to_numpy(np.float64, na_value=np.nan)


def _past(seconds: np.ndarray) -> np.ndarray:
    """Training takes the newest row for now, so one mistyped year would age all the others."""
    return np.where(seconds > time.time() + _CLOCKS_DIFFER, np.nan, seconds)


def _is_valid(rows: pd.DataFrame) -> np.ndarray:
    return rows.split.eq("valid").to_numpy()
