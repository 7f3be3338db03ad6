"""The live model over the graph as it is now."""

from graphrec.recommend.recommender import Recommender
from graphrec.workspace import Workspace


class Live:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._loaded: tuple[object, Recommender] | None = None

    def recommender(self, version: int | None = None) -> Recommender:
        models = self._workspace.models
        version, graph = models.resolve(version), self._workspace.graph
        identity = (version, models.stamp(version), graph)
        if self._loaded and self._loaded[0] == identity:
            self._loaded[1].refresh()
        else:
            self._loaded = identity, Recommender(graph, models.load(version), version)
        return self._loaded[1]
