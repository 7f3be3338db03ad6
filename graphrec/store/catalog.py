"""The catalogue as one frame."""

import pandas as pd

from graphrec.store.graph import Graph

_NOT_TEXT = {"price": float, "listed_at": float, "available": bool}


def read_items(graph: Graph) -> pd.DataFrame:
    """The columns of cypher/export/items, indexed and sorted by id. Missing text is ""."""
    items = graph.table("export/items").drop_duplicates("id").set_index("id").sort_index()
    text = items.columns.difference(list(_NOT_TEXT))
    items[text] = items[text].fillna("").astype("str")
    return items.astype(_NOT_TEXT)
