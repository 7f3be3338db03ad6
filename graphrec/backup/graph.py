"""The graph as two members of JSON Lines, each line a page of the rows of cypher/backup/read.

Nodes are numbered in the file, since element ids mean nothing to another database.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from graphrec.backup.archive import Reader, Writer
from graphrec.errors import DatabaseError
from graphrec.progress import bar, log
from graphrec.store.graph import Graph, Row, Run
from graphrec.store.labels import NOTHING_WITHOUT_OWNER
from graphrec.store.own_nodes import drop_nodes, own_nodes, pages

NODES, RELATIONSHIPS = "graph/nodes.jsonl", "graph/relationships.jsonl"
_LINE = 5_000
_BYTES, _POINT = "BYTES", "POINT"
_TIMES = ("ZONED DATETIME", "LOCAL DATETIME", "ZONED TIME", "LOCAL TIME", "DATE", "DURATION")

Entity = list[Any]  # Its last element is its properties.


def save_graph(run: Run, writer: Writer) -> tuple[int, int]:
    """Returns the numbers of nodes and relationships. `run` must stay in one transaction.

    Neo4j reuses no element id while that lasts, but it does show others' commits. So relationships
    are read first, and lead to the nodes that were made meanwhile. Nodes are read last, which
    leaves out those that were deleted meanwhile.
    """
    numbers = {id: number for number, id in enumerate(own_nodes(run))}
    relationships = _save(writer, RELATIONSHIPS, _relationships(run, numbers))
    return _save(writer, NODES, _nodes(run, numbers)), relationships


def load_graph(graph: Graph, reader: Reader) -> tuple[int, int]:
    """Returns the numbers of nodes and relationships that were written."""
    ids: dict[int, str] = {}
    ownerless = set[int]()  # Such as a cart that changed hands during the backup.
    for rows in _load(reader, NODES, reader.manifest.nodes, "nodes"):
        ownerless.update(row[0] for row in rows if NOTHING_WITHOUT_OWNER.intersection(row[1]))
        for result in _write(graph, "backup/write_nodes", rows):
            ids.update(result["ids"])
    written = 0
    for rows in _load(reader, RELATIONSHIPS, reader.manifest.relationships, "relationships"):
        links = [
            [ids[a], kind, ids[b], *rest] for a, kind, b, *rest in rows if a in ids and b in ids
        ]
        ownerless -= {b for a, kind, b, *_ in rows if kind == "OWNS" and a in ids}
        written += sum(row["written"] for row in _write(graph, "backup/write_relationships", links))
    drop_nodes(graph, [ids.pop(number) for number in ownerless if number in ids])
    return len(ids), written


def _relationships(run: Run, numbers: dict[str, int]) -> Iterator[list[Entity]]:
    """Adds to `numbers` the new nodes that it meets."""

    def numbered(links: list[Entity]) -> list[Entity]:
        return [[numbers[a], kind, numbers[b], rest] for a, kind, b, rest in links if b in numbers]

    starts = list(numbers)
    while starts:
        unsure, met = [], set[str]()
        for page in pages(starts, "Saving relationships"):
            links = run("backup/read", nodes=[], starts=page)[0]["rows"]
            yield numbered(links)
            unsure += [link for link in links if link[2] not in numbers]
            met.update(id for id in run("backup/owners", ids=page)[0]["ids"] if id not in numbers)
        met.update(link[2] for link in unsure)
        starts = sorted(met.intersection(own_nodes(run))) if met else []  # The rest are others'.
        numbers.update({id: number for number, id in enumerate(starts, len(numbers))})
        yield numbered(unsure)


def _nodes(run: Run, numbers: dict[str, int]) -> Iterator[list[Entity]]:
    for page in pages(list(numbers), "Saving nodes"):
        nodes = run("backup/read", nodes=page, starts=[])[0]["rows"]
        # A node that is deleted while it is read has no labels.
        yield [[numbers[id], labels, rest] for id, labels, rest in nodes if labels and rest]


def _save(writer: Writer, member: str, parts: Iterator[list[Entity]]) -> int:
    count = 0
    with writer.member(member) as write:
        for rows in parts:
            count += len(rows)
            for start in range(0, len(rows), _LINE):
                line = [[*head, list(map(_for_json, rest))] for *head, rest in rows[start:][:_LINE]]
                write(json.dumps(line, separators=(",", ":")).encode() + b"\n")
    return count


def _load(reader: Reader, member: str, total: int, unit: str) -> Iterator[list[Entity]]:
    with reader.open(member) as lines, bar(f"Restoring {unit}", total, unit) as progress:
        for line in lines:
            yield (rows := [[*head, *_for_cypher(rest)] for *head, rest in json.loads(line)])
            progress.update(len(rows))


def _for_json(entry: list[Any]) -> list[Any]:
    if isinstance(entry[1], bytes | bytearray):
        return [entry[0], entry[1].hex(), _BYTES]
    if len(entry) > 2 and entry[2] not in (*_TIMES, _POINT):  # One of a later Neo4j's.
        raise DatabaseError(
            f"The property {entry[0]} has the type {entry[2]}, which a backup cannot hold. "
            "Remove it, or use Neo4j's own backup."
        )
    if len(entry) > 2 and entry[2] == _POINT:
        points = [
            {"srid": point.srid, **dict(zip("xyz", point, strict=False))} for point in entry[1]
        ]
        return [entry[0], points, *entry[2:]]
    return entry


def _for_cypher(entries: list[list[Any]]) -> tuple[Row, list[list[Any]]]:
    """The properties that are sent as they are, and those that Cypher makes from text."""
    plain, typed = {}, []
    for entry in entries:
        if len(entry) == 2:
            plain[entry[0]] = entry[1]
        elif entry[2] == _BYTES:
            plain[entry[0]] = bytes.fromhex(entry[1])
        else:
            typed.append(entry)
    return plain, typed


def _write(graph: Graph, name: str, rows: Sequence[Entity]) -> list[Row]:
    """An event that moved during the backup can be in it twice. Halving finds the second."""
    try:
        return graph.write(name, rows=rows)
    except DatabaseError as error:
        if "ConstraintValidationFailed" not in getattr(error.__cause__, "code", ""):
            raise
        if len(rows) == 1:
            log.debug(f"Left out a repeated row: {error}")
            return []
    middle = len(rows) // 2
    return _write(graph, name, rows[:middle]) + _write(graph, name, rows[middle:])
