"""The graph's constraints, indexes and version."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from xxhash import xxh3_64_hexdigest

from graphrec.errors import DatabaseError
from graphrec.store.graph import CYPHER, Graph, Row

SCHEMA_VERSION = 1
_OLDEST_SERVER = (5, 26)


def ensure_schema(graph: Graph, exclusively: Callable[[], AbstractContextManager]) -> None:
    """Prepare an unused database, or check that a used one is ours to read."""
    marks = state(graph)
    stored = marks.get("schema_version", 0)
    if stored > SCHEMA_VERSION:
        raise DatabaseError(
            f"This graph has schema version {stored}, and this graphrec knows only "
            f"{SCHEMA_VERSION}. Upgrade graphrec."
        )
    files = sorted((CYPHER / "schema" / "constraints").glob("*.cypher"))
    constraints = "".join(file.read_text(encoding="utf-8") for file in files)
    if marks.get("constraints") != (digest := xxh3_64_hexdigest(constraints.encode())):
        with exclusively():
            if not stored:
                _require_usable(graph)
            graph.write_text(*filter(str.strip, constraints.split(";\n")))
            set_state(graph, schema_version=SCHEMA_VERSION, constraints=digest)


def _require_usable(graph: Graph) -> None:
    version = server_version(graph)
    if tuple(int(part) for part in version.split("-")[0].split(".")[:2]) < _OLDEST_SERVER:
        raise DatabaseError(f"{graph.uri} is Neo4j {version}; graphrec needs 5.26 or later.")
    if taken := [row["label"] for row in graph.read("schema/labels_in_use")]:
        raise DatabaseError(
            f"The database at {graph.uri} already uses {', '.join(taken)} for data that is "
            "not graphrec's. Name another with NEO4J_DATABASE, or unset NEO4J_URI."
        )


def server_version(graph: Graph) -> str:
    return graph.read("schema/server_version")[0]["version"]


def state(graph: Graph) -> Row:
    """The properties of the one `Graphrec` node: the schema version, and what is up to date."""
    return next((row["state"] for row in graph.read("schema/state")), {})


def set_state(graph: Graph, **properties: object) -> None:
    graph.write("schema/set_state", properties=properties)
