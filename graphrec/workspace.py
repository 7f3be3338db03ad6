"""A workspace: one folder with a shop's settings, database, photos and models."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from graphrec.cache import Cache
from graphrec.customers import Customers
from graphrec.errors import InputError
from graphrec.files import make_private, write_atomically
from graphrec.model.registry import Registry
from graphrec.progress import log
from graphrec.settings import FILE_NAME, load_settings

if TYPE_CHECKING:
    from graphrec.encode.features import Encoders
    from graphrec.photos import PhotoStore
    from graphrec.store.graph import Graph
    from graphrec.store.server import ManagedServer


class Workspace:
    """Each part is imported on first use: training from a snapshot needs no database driver."""

    def __init__(self, folder: str | Path | None = None) -> None:
        chosen = folder or os.environ.get("GRAPHREC_WORKSPACE") or ".graphrec"
        self.folder = Path(chosen).expanduser().resolve()
        if self.folder.is_file():
            raise InputError(f"The workspace {self.folder} is a file. Name a folder.")
        self.settings, self.llm_settings = load_settings(self.folder)
        self.models = Registry(self.folder / "models")
        self.paid_answers = Cache(self.folder / "llm.sqlite")
        self.refresh_asked = self.folder / "refresh.asked"
        self._lock = FileLock(self.folder / "write.lock")

    @cached_property
    def server(self) -> "ManagedServer":
        from graphrec.store.server import ManagedServer

        return ManagedServer(self.folder / "neo4j", self.settings)

    @cached_property
    def graph(self) -> "Graph":
        from graphrec.store.schema import ensure_schema

        graph = self.connect()
        try:
            ensure_schema(graph, exclusively=self.writing)
        except BaseException:
            graph.close()
            raise
        return graph

    @cached_property
    def photos(self) -> "PhotoStore":
        from graphrec.photos import PhotoStore

        return PhotoStore(self.folder / "photos")

    @cached_property
    def encoders(self) -> "Encoders":
        from graphrec.encode.features import Encoders

        given = self.settings
        return Encoders(
            self.photos,
            given.cache_folder / "features",
            given.photo_encoder,
            given.text_encoder,
            given.text_pooling,
            given.device,
            self.folder,
        )

    def customers(self) -> Customers:
        return Customers(self.folder, self.settings.customer_key)

    def ask_for_refresh(self) -> None:
        """Of a server. By a file, so that a change of model cannot fail for want of Neo4j."""
        write_atomically(self.refresh_asked, uuid.uuid4().hex.encode())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Take turns with the other commands that change this workspace."""
        self._create()
        try:
            self._lock.acquire(timeout=2)
        except Timeout:
            log.info("Waiting for another graphrec command in this workspace")
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def connect(self) -> "Graph":
        """A new connection, whose schema is not checked."""
        from graphrec.store.graph import Graph

        given = self.settings
        if given.neo4j_uri:
            self._close_secrets()
            login = (given.neo4j_username, given.neo4j_password, given.neo4j_database)
            return Graph(given.neo4j_uri, *login)
        self._create()
        server = self.server
        return Graph(server.start().uri, server.username, server.password_file.read_text())

    def disconnect(self) -> None:
        if graph := self.__dict__.pop("graph", None):
            graph.close()

    def reload(self) -> None:
        """Take up the graph and settings that a restore has put in place."""
        self.disconnect()
        self.__dict__.pop("encoders", None)
        self.settings, self.llm_settings = load_settings(self.folder)

    def secret_files(self) -> list[Path]:
        given, llm = self.settings, self.llm_settings
        paths = [self.folder / name for name in ("customer.key", "token.key", "neo4j/password")]
        if any((given.neo4j_password, given.customer_key, llm.key, llm.similarity_key)):
            paths.append(self.folder / FILE_NAME)
        return [path for path in paths if path.exists()]

    def _create(self) -> None:
        # It holds customers' histories and a password: keep it from other users, and from git.
        # A folder with other files in it may serve other ends, so only its secrets are closed.
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if all(path.name == FILE_NAME for path in self.folder.iterdir()):
            make_private(self.folder)
            (self.folder / ".gitignore").write_text("*\n")
        self._close_secrets()

    def _close_secrets(self) -> None:
        for path in self.secret_files():
            make_private(path)
