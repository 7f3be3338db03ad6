"""From the graph to a `HeteroData` with frozen features."""

import torch
from torch_geometric.data import HeteroData

from graphrec.encode.items import item_features
from graphrec.loaders.hetero import read_hetero
from graphrec.loaders.subgraph import Subgraph
from graphrec.progress import log
from graphrec.store.catalog import read_items
from graphrec.store.schema import state
from graphrec.workspace import Workspace


def load_graph(
    workspace: Workspace, part: Subgraph, features: bool = True, history: bool = True
) -> HeteroData:
    """Enriches offline first if the catalogue has changed, so it never spends money."""
    graph = workspace.graph
    with workspace.writing():
        marks = state(graph)
        if marks.get("enriched") != marks.get("catalog"):
            from graphrec.enrich.step import run_enrich

            log.info("Finding attributes")
            run_enrich(graph, workspace.encoders)
        log.info("Reading the graph")
        items = read_items(graph)
        data = part.cut(read_hetero(graph, items, history))
    if features:
        kept = items.loc[data["item"].id]
        for name, vectors in item_features(kept, workspace.encoders, workspace.settings).items():
            data["item"][name] = torch.from_numpy(vectors)
    return data
