"""The graph's constraints, indexes and version."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager

from xxhash import xxh3_64_hexdigest

from graphrec.errors import DatabaseError
from graphrec.progress import log
from graphrec.store.graph import CYPHER, Graph, Row
from graphrec.store.labels import constraints, label_keys

# Raise it with each new cypher/schema/migrations/VERSION.cypher. Its statements run one by one, and
# again after a crash, so each must be safe to repeat.
SCHEMA_VERSION = 1
MIGRATIONS = CYPHER / "schema" / "migrations"
_OLDEST_SERVER = (5, 26)

Lock = Callable[[], AbstractContextManager]


def ensure_schema(graph: Graph, exclusively: Lock) -> None:
    """Prepare an unused database, or bring a used one up to date."""
    if not _is_ready(state(graph)):
        with exclusively():  # It may wait for a restore, or for another command's migration.
            if state(graph).get("restoring"):
                raise DatabaseError(
                    "A restore of this graph has not finished. Unless it still runs, "
                    "run `graphrec db restore FILE` again."
                )
            upgrade(graph)


def upgrade(graph: Graph) -> None:
    marks = state(graph)
    stored = marks.get("schema_version", 0)
    require_compatible(graph)
    for version in range((stored or SCHEMA_VERSION) + 1, SCHEMA_VERSION + 1):
        log.info(f"Migrating the graph to schema version {version}")
        for statement in _statements((MIGRATIONS / f"{version}.cypher").read_text("utf-8")):
            graph.write_text(statement)
        set_state(graph, schema_version=version)
    if marks.get("constraints") != _digest():
        graph.write_text(*_statements(constraints()))
        set_state(graph, schema_version=SCHEMA_VERSION, constraints=_digest())


def require_compatible(graph: Graph) -> None:
    """Changes nothing."""
    stored = state(graph).get("schema_version", 0)
    require_known(stored, "This graph")
    if not stored:
        _require_usable(graph)


def require_known(version: int, what: str) -> None:
    if version > SCHEMA_VERSION:
        raise DatabaseError(
            f"{what} has schema version {version}, and this graphrec knows only "
            f"{SCHEMA_VERSION}. Upgrade graphrec."
        )


def server_version(graph: Graph) -> str:
    return graph.read("schema/server_version")[0]["version"]


def state(graph: Graph) -> Row:
    """The properties of the one `Graphrec` node: the schema version, and what is up to date."""
    return next((row["state"] for row in graph.read("schema/state")), {})


def set_state(graph: Graph, **properties: object) -> None:
    graph.write("schema/set_state", properties=properties)


def _is_ready(marks: Row) -> bool:
    current = (marks.get("schema_version"), marks.get("constraints")) == (SCHEMA_VERSION, _digest())
    return current and not marks.get("restoring")


def _digest() -> str:
    return xxh3_64_hexdigest(constraints().encode())


def _statements(text: str) -> list[str]:
    return list(filter(str.strip, text.split(";\n")))


def _require_usable(graph: Graph) -> None:
    version = server_version(graph)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_SERVER:
        raise DatabaseError(f"{graph.uri} is Neo4j {version}; graphrec needs 5.26 or later.")
    if taken := [
        row["label"] for row in graph.read("schema/labels_in_use", labels=[*label_keys()])
    ]:
        raise DatabaseError(
            f"The database at {graph.uri} already uses {', '.join(taken)} for data that is "
            "not graphrec's. Name another with NEO4J_DATABASE, or unset NEO4J_URI."
        )
