"""Keeping a model up with the catalogue between trainings."""

from typing import TYPE_CHECKING

from graphrec.model.card import MODEL_FILE
from graphrec.progress import log
from graphrec.store.schema import state
from graphrec.workspace import Workspace

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData


def score_new_items(workspace: Workspace, version: int, catalog: "HeteroData | None" = None) -> int:
    """Store rows for the items that the model lacks. `catalog` saves reading them again."""
    from graphrec.model.newcomers import NEWCOMERS_FILE

    models, path = workspace.models, workspace.models.newcomers_path(version)
    with workspace.writing():
        ids = set(workspace.graph.table("export/item_ids").id)
        new = ids.difference(MODEL_FILE.load(models.path(version), only="item_ids")["item_ids"])
        if not new:
            return 0
        stamp = state(workspace.graph).get("catalog")
        scored = NEWCOMERS_FILE.load(path) if path.exists() else {}
        if scored.get("catalog") == stamp and new <= set(scored.get("ids", ())):
            return len(new)

        from graphrec.export import load_graph
        from graphrec.loaders.subgraph import Subgraph
        from graphrec.model.model import Model
        from graphrec.train.newcomers import find_newcomers

        log.info(f"Scoring {len(new):,} items that model {version} has not seen")
        if catalog is None or not new <= set(catalog["item"].id):
            catalog = load_graph(workspace, Subgraph(), history=False)
        find_newcomers(Model.load(models.path(version)), catalog).save(path, stamp)
    return len(new)
