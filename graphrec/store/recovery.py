"""Getting Neo4j back for a server that has lost it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphrec.errors import UnreachableError
from graphrec.store.graph import Graph

if TYPE_CHECKING:
    from graphrec.workspace import Workspace


def recover(workspace: Workspace, graph: Graph) -> None:
    """Reconnect, having started the managed server again unless it was stopped on purpose."""
    if workspace.settings.neo4j_uri:
        graph.reconnect(graph.uri)
        return
    # Of several workers, the first starts it and the others wait for that.
    server = workspace.server
    if not (ports := server.start() if server.crashed() else server.running()):
        raise UnreachableError("Neo4j has been stopped. Run `graphrec db start`.")
    graph.reconnect(ports.uri)
