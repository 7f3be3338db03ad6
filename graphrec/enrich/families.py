"""Families of values ("blues", "checks"), found on the similarity graph."""

import math

import networkx as nx
import pandas as pd

from graphrec.enrich.vocabulary import closest_known

WEAKEST_TIE = 0.6
_SEED = 0


def find_families(values: pd.DataFrame, similarities: pd.DataFrame) -> pd.DataFrame:
    """One row [kind, name, family] for each value."""
    rows = []
    for kind, group in values.groupby("kind"):
        graph = _graph(set(group["name"]), similarities[similarities["kind"] == kind])
        families = _grow_from_lexicon(str(kind), graph)
        families |= _communities(graph, families)
        rows += [(kind, name, families[name]) for name in graph]
    return pd.DataFrame(rows, columns=["kind", "name", "family"])


def _graph(names: set[str], edges: pd.DataFrame) -> nx.Graph:
    """Built in sorted order, so that the order of rows decides no tie."""
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from(sorted(names))
    for a, b, score in sorted(zip(edges["a"], edges["b"], edges["score"], strict=True)):
        if score >= WEAKEST_TIE and a in names and b in names and a != b:
            graph.add_edge(a, b, weight=score, distance=-math.log(min(score, 0.99)))
    return graph


def _grow_from_lexicon(kind: str, graph: nx.Graph) -> dict[str, str]:
    """Known values seed their families, and others join the seed that they are most like.

    Clustering alone would not do: navy is nearer to black than to sky blue, and among many
    colours a chain of small steps leads from any one to any other.
    """
    seeds = {name: value.family for name in graph if (value := closest_known(kind, name))}
    if not seeds:
        return {}
    reach = -math.log(WEAKEST_TIE)
    paths = nx.multi_source_dijkstra_path(graph, list(seeds), cutoff=reach, weight="distance")
    return {name: seeds[path[0]] for name, path in paths.items()}


def _communities(graph: nx.Graph, placed: dict[str, str]) -> dict[str, str]:
    """Louvain communities of the other values, each named after its most central member."""
    rest = graph.copy()
    rest.remove_nodes_from(placed)
    taken = set(placed.values())
    families: dict[str, str] = {}
    for members in sorted(map(sorted, nx.community.louvain_communities(rest, seed=_SEED))):
        center = max(members, key=lambda name: (rest.degree(name, "weight"), -len(name)))
        family = center if len(members) == 1 else f"{center} and similar"
        while family in taken:
            family = f"other {family}"
        taken.add(family)
        families |= dict.fromkeys(members, family)
    return families
