"""`Shop.db`: starting, stopping, reaching and backing up a workspace's Neo4j."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphrec.backup.summary import Summary
from graphrec.errors import DatabaseError, InputError
from graphrec.workspace import Workspace


@dataclass(frozen=True)
class DatabaseStatus:
    managed: bool  # Whether graphrec runs it, rather than NEO4J_URI naming it.
    running: bool
    uri: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: Path | None = None


class Database:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def start(self) -> DatabaseStatus:
        self._workspace.disconnect()
        self._workspace.graph.read("schema/state")
        return self.status()

    def stop(self) -> bool:
        """Returns whether it was running."""
        if self._workspace.settings.neo4j_uri:
            raise InputError("NEO4J_URI names a server that graphrec does not run, or stop.")
        self._workspace.disconnect()
        return self._workspace.server.stop()

    def status(self) -> DatabaseStatus:
        """Starts nothing."""
        settings, server = self._workspace.settings, self._workspace.server
        if settings.neo4j_uri:
            uri = None if "@" in settings.neo4j_uri else settings.neo4j_uri  # It holds a login.
            return DatabaseStatus(False, self._answers(), uri, username=settings.neo4j_username)
        if ports := server.running():
            login = (server.username, server.password_file)
            return DatabaseStatus(True, True, ports.uri, ports.browser, *login)
        return DatabaseStatus(managed=True, running=False)

    def backup(self, path: str | Path) -> Summary:
        """Write the graph, live model, photos, paid answers, keys and settings to one file."""
        from graphrec.backup.save import back_up

        return back_up(self._workspace, Path(path))

    def restore(self, path: str | Path, *, overwrite: bool = False) -> Summary:
        """Check a backup, then load it into this workspace and the database that it names."""
        from graphrec.backup.restore import restore

        return restore(self._workspace, Path(path), overwrite)

    def py2neo(self) -> Any:
        """A `py2neo.Graph` on the same database, for notebooks."""
        try:
            import py2neo
        except ImportError:
            raise InputError("py2neo is optional. Install it with `pip install py2neo`.") from None
        graph = self._workspace.graph
        return py2neo.Graph(graph.uri, auth=graph.auth, name=graph.database)

    def _answers(self) -> bool:
        try:
            self._workspace.graph.read("schema/state")
        except DatabaseError:
            return False
        return True
