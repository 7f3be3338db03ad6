"""A `HeteroData` as GraphML, for Gephi, Cytoscape and networkx."""

import itertools
import math
import re
from pathlib import Path
from typing import Any

import networkx as nx
import torch
from torch_geometric.data import HeteroData

from graphrec.files import replacing

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def save_graphml(data: HeteroData, path: Path) -> None:
    graph = nx.MultiDiGraph()
    names = {}
    for kind, nodes in data.node_items():
        labels = [_NOT_IN_XML.sub("\ufffd", label) for label in nodes.id]
        names[kind] = [f"{kind}/{label}" for label in labels]
        for name, label, facts in zip(names[kind], labels, _facts(nodes, len(labels)), strict=True):
            graph.add_node(name, type=kind, label=label, **facts)
    keys = itertools.count()  # They become the edges' ids, which GraphML wants distinct.
    for (source, relation, target), edges in data.edge_items():
        ends = edges.edge_index.T.tolist()
        for (a, b), facts in zip(ends, _facts(edges, len(ends)), strict=True):
            graph.add_edge(names[source][a], names[target][b], next(keys), type=relation, **facts)
    with replacing(path) as scratch:
        nx.write_graphml(graph, scratch)


def _facts(store: Any, count: int) -> list[dict[str, float]]:
    """Each node's or edge's prices, times and scores."""
    columns = {
        name: values.numpy().astype(str).astype(float).tolist()  # 19.99, not 19.9899997.
        for name, values in store.items()
        if torch.is_tensor(values) and values.is_floating_point() and values.dim() == 1
    }
    return [
        {name: values[n] for name, values in columns.items() if not math.isnan(values[n])}
        for n in range(count)
    ]
