"""Writing attributes and similarities, so that no source overwrites a more trusted one."""

from collections.abc import Collection

import pandas as pd

from graphrec.domain import SOURCES
from graphrec.store.graph import Graph, Row


def write_attributes(graph: Graph, found: pd.DataFrame, answered: Collection[str]) -> None:
    """`found` has item_id, kind, name, source and method.

    It is all that the catalogue and the offline extractor now say, and all that the LLM says of
    the `answered` items.
    """
    stored = graph.table("export/attributes")
    renewed = stored.source.isin(["catalog", "offline"])
    renewed |= stored.source.eq("llm") & stored["item"].isin(answered)
    rows = _changes(stored, renewed, found.rename(columns={"item_id": "item"}), ["item", "kind"])
    graph.write_batches("enrich/attributes", rows, label="attributes")
    graph.write("enrich/drop_unused_values")


def write_similarities(graph: Graph, found: pd.DataFrame) -> None:
    """`found` has kind, a, b, score and source: every offline edge, and any that the LLM rated."""
    stored, pair = graph.table("export/similarities"), ["kind", "a", "b"]
    # A rating of 0 needs an edge only where it overrules one.
    overrules = pd.concat([stored[pair], found[pair]]).duplicated(keep=False).to_numpy()
    found = found[(found.score > 0) | overrules[len(stored) :]]
    rows = _changes(stored, stored.source.eq("offline"), found, pair)
    graph.write_batches("enrich/similarities", rows, label="similarities")


def _changes(
    stored: pd.DataFrame, renewed: pd.Series, found: pd.DataFrame, key: list[str]
) -> list[Row]:
    """The edges that differ from those stored. One that is to go has only its key."""

    def by_key(edges: pd.DataFrame) -> dict[tuple[str, ...], Row]:
        # A later row replaces an earlier one, so the most trusted come last.
        ranked = edges.sort_values("source", key=pd.Index(SOURCES).get_indexer, kind="stable")
        return {tuple(row[name] for name in key): row for row in ranked.to_dict("records")}

    before = by_key(stored)
    after = by_key(pd.concat([stored[~renewed], found[stored.columns]]))
    gone = [dict(zip(key, edge, strict=True)) for edge in before if edge not in after]
    return gone + [row for edge, row in after.items() if row != before.get(edge)]
