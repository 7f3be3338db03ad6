"""All that a graph holds, in a form that compares between databases."""

from collections import Counter

from graphrec.store.labels import BOOKKEEPING


def graph_contents(graph, ignoring=()):
    def plain(properties):
        return repr(sorted(pair for pair in properties.items() if pair[0] not in ignoring))

    nodes = {
        row["id"]: (*sorted(row["labels"]), plain(row["map"]))
        for row in graph.read_text(
            "MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS map"
        )
        if not {*row["labels"]} & {*BOOKKEEPING}
    }
    links = graph.read_text(
        "MATCH (a)-[r]->(b) "
        "RETURN elementId(a) AS a, type(r) AS type, elementId(b) AS b, properties(r) AS map"
    )
    return Counter(nodes.values()) + Counter(
        (nodes[row["a"]], row["type"], nodes[row["b"]], plain(row["map"])) for row in links
    )
