"""`enrich`: attributes, then similarity edges between their values, then families."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphrec.domain import KINDS
from graphrec.encode.features import Encoders
from graphrec.enrich.check import compare, hide_labels
from graphrec.enrich.edges import write_attributes, write_similarities
from graphrec.enrich.families import find_families
from graphrec.enrich.offline import extract
from graphrec.enrich.similarity import offline_similarity
from graphrec.store.catalog import read_items
from graphrec.store.changes import renew
from graphrec.store.graph import Graph
from graphrec.store.schema import set_state, state

if TYPE_CHECKING:
    from graphrec.enrich.paid import PaidWork, Spending

_LLM_CHECK_ITEMS = 200


@dataclass(frozen=True)
class EnrichReport:
    attributes: dict[str, int]  # By source.
    values: int
    similarities: int
    families: int
    llm: "Spending | None"


@dataclass(frozen=True)
class CheckReport:
    extractors: dict[str, list[dict[str, Any]]]  # For each, a row of figures per kind.
    similarity: str | None  # How batched ratings agree with single ones.
    llm: "Spending | None"


def run_enrich(graph: Graph, encoders: Encoders, paid: "PaidWork | None" = None) -> EnrichReport:
    catalog, items = state(graph).get("catalog"), read_items(graph)
    attributes, answered = extract(items, encoders), frozenset[str]()
    if paid:
        outcome = paid.attributes(items)
        attributes, answered = pd.concat([attributes, outcome.rows]), outcome.answered
    set_state(graph, enriched=None)
    graph.write("enrich/adopt_manual")
    write_attributes(graph, attributes, answered)

    values = _values(graph)
    similar = offline_similarity(values, encoders).assign(source="offline")
    write_similarities(graph, pd.concat([similar, paid.similarities(values)]) if paid else similar)

    edges = graph.table("export/similarities").astype({"score": float})
    families = find_families(values, edges[edges.score > 0].sort_values(["kind", "a", "b"]))
    graph.write("enrich/families", rows=families.to_dict("records"))
    set_state(graph, enriched=catalog)
    renew(graph)
    return EnrichReport(
        attributes={row["source"]: row["count"] for row in graph.read("enrich/sources")},
        values=len(values),
        similarities=len(edges),
        families=len(families.drop_duplicates(["kind", "family"])),
        llm=paid.spending if paid else None,
    )


def run_check(graph: Graph, encoders: Encoders, paid: "PaidWork | None") -> CheckReport:
    """Judge each extractor by the catalogue's labels, hidden from it. Nothing is written."""
    items = read_items(graph)
    families = graph.table("export/values").dropna()
    blind, hinted = hide_labels(items), hide_labels(items, keep=0.1)
    hidden = items[~_is_labelled(hinted)]
    tables = {
        "offline": compare(extract(blind, encoders), items, families),
        "offline, a tenth labelled": compare(extract(hinted, encoders), hidden, families),
    }
    agreement = None
    if paid:
        labelled = items[_is_labelled(items)]
        sample = labelled.sample(min(len(labelled), _LLM_CHECK_ITEMS), random_state=0)
        outcome = paid.attributes(blind.loc[sample.index])
        tables["llm"] = compare(outcome.rows, sample[sample.index.isin(outcome.answered)], families)
        agreement = str(paid.agreement(_values(graph)))
    rows = {
        name: table.astype(object).where(table.notna(), None).to_dict("records")
        for name, table in tables.items()
    }
    return CheckReport(rows, agreement, paid.spending if paid else None)


def _is_labelled(items: pd.DataFrame) -> pd.Series:
    return items[list(KINDS)].ne("").any(axis=1)


def _values(graph: Graph) -> pd.DataFrame:
    return graph.table("export/values")[["kind", "name"]].sort_values(["kind", "name"])
