"""`Shop.live`: the live model over the graph as it is now."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from graphrec.errors import DatabaseError, NotFoundError, UnreachableError
from graphrec.progress import log
from graphrec.recommend.activities import Activities, HeldActivities
from graphrec.recommend.current import Current
from graphrec.recommend.new_items import NewItems
from graphrec.recommend.recommender import Recommender
from graphrec.recommend.upkeep import Upkeep
from graphrec.store.changes import tidy
from graphrec.store.graph import Graph
from graphrec.store.recovery import recover
from graphrec.store.signals import Signals
from graphrec.store.waiting import MustWait, about_to_wait, at_once
from graphrec.workspace import Workspace

__all__ = ["Live", "MustWait"]

POLL_SECONDS = 0.25
_SILENT_SECONDS = 10  # After this long with no answer, Neo4j counts as down.
_VERSIONS_HELD = 2  # Beside the live one.


class Live:
    """A command asks Neo4j at each call. A server calls `follow`, and answers from memory."""

    at_once = staticmethod(at_once)
    _upkeep: Upkeep | None

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._loading = threading.Lock()
        self._forget()

    def recommender(self, version: int | None = None) -> Recommender:
        """It knows of every write that was acknowledged in this workspace before the call."""
        serving = self._serving
        if serving and version in (None, serving.version):
            return serving.recommender()
        if self._upkeep and (version is None or not self._activities):
            raise (NotFoundError if self._activities else UnreachableError)(self.problem)
        return self._current(self._workspace.models.resolve(version)).recommender(POLL_SECONDS)

    @property
    def version(self) -> int | None:
        """The version that a server answers with."""
        return self._serving.version if self._serving else None

    @property
    def ready(self) -> bool:
        return self._serving is not None

    @property
    def degraded(self) -> bool:
        """Whether a server cannot reach Neo4j, and answers from what it last knew."""
        return bool(self._upkeep) and (self._graph is None or self._graph.down)

    @property
    def problem(self) -> str | None:
        """What a server last failed to do, such as loading the live model."""
        failures = list(self._upkeep.failures.values()) if self._upkeep else []
        return failures[0] if failures else None if self.ready else "No model is loaded yet."

    @contextmanager
    def follow(self) -> Iterator[None]:
        """Load and warm what there is, and keep it up to date on threads until the block ends.

        With no model or no Neo4j it starts all the same, and is not `ready` until they come.
        """
        self._forget()
        self._upkeep = upkeep = Upkeep()
        new_items = NewItems(self._workspace)
        try:
            upkeep.repeat("reach Neo4j", self._keep_connected, 2 * POLL_SECONDS)
            upkeep.repeat("load the live model", self._keep_model, POLL_SECONDS)
            upkeep.repeat("follow users", self._keep_users, POLL_SECONDS)
            upkeep.repeat("follow the catalogue", self._keep_catalog, POLL_SECONDS)
            upkeep.repeat("score new items", lambda: self._keep_scored(new_items), 1)
            upkeep.repeat("prune the change feed", self._keep_feed_short, 60)
            yield
        finally:
            upkeep.stop()
            new_items.stop()
            if self._graph:
                self._graph.watched = self._graph.down = False
            self._forget()

    def _forget(self) -> None:
        self._upkeep = None
        self._graph: Graph | None = None
        self._signals: Signals | None = None
        self._activities: HeldActivities | None = None
        self._serving: Current | None = None
        self._tried: object = None  # The last model that was swapped in or found damaged.
        self._damage: Exception | None = None
        self._loaded: dict[object, Current] = {}

    def _identity(self, version: int) -> object:
        return version, self._workspace.models.stamp(version), self._graph or self._workspace.graph

    def _current(self, version: int) -> Current:
        identity = self._identity(version)
        if current := self._loaded.get(identity):
            return current
        about_to_wait()
        with self._loading:
            if not (current := self._loaded.get(identity)):
                current = self._load(version)
                others = [(k, c) for k, c in self._loaded.items() if c.version != version]
                self._loaded = dict([*others, (identity, current)][-_VERSIONS_HELD:])
        return current

    def _load(self, version: int) -> Current:
        graph = self._graph or self._workspace.graph
        model, activities = self._workspace.models.load(version), self._activities
        return Current(graph, model, version, activities or Activities(graph), self._signals)

    def _keep_connected(self) -> None:
        if self._activities is None:
            self._connect()
            return
        graph, serving = self._graph, self._serving
        assert graph
        if self._activities.feed.unanswered_for > _SILENT_SECONDS:
            graph.down = True
        if graph.down:
            recover(self._workspace, graph)
            log.info("Neo4j answers again")
            if serving:
                serving.recommender().warm()  # A server that started anew has lost its plans.

    def _connect(self) -> None:
        graph = self._workspace.graph
        self._workspace.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._signals = Signals(self._workspace.folder)
        activities = HeldActivities(graph, self._signals)
        activities.catch_up()
        graph.watched = True
        self._graph, self._activities = graph, activities

    def _keep_model(self) -> None:
        if self._activities is None or self.degraded:
            return
        version = self._workspace.models.resolve(None)
        if (identity := self._identity(version)) != self._tried:
            try:
                self._swap_in(version)
                self._damage = None
            except DatabaseError:
                raise
            except Exception as error:  # It would fail again until its file changes.
                self._damage = error
            self._tried = identity
        if self._damage:
            raise self._damage.with_traceback(None)

    def _swap_in(self, version: int) -> None:
        current = self._load(version)
        recommender = current.recommender()
        recommender.warm()
        # So that the first change of stock does not wait for its queries' plans.
        recommender.with_changed(list(recommender.shelf.ids[:1]), outfits=False)
        current.catch_up()
        self._serving, self._loaded = current, {}
        log.info(f"Serving model {version}")

    def _keep_users(self) -> None:
        if self._activities and not self.degraded:
            self._activities.catch_up()

    def _keep_catalog(self) -> None:
        if self._serving and not self.degraded:
            self._serving.catch_up()

    def _keep_scored(self, new_items: NewItems) -> None:
        if self.ready and not self.degraded:
            new_items.tend()

    def _keep_feed_short(self) -> None:
        if self._graph and not self.degraded:
            tidy(self._graph)
