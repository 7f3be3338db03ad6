"""Walking the graph: search, a node's neighbours, Bloom's search phrases, and reasons as paths."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from graphrec.curate.scene import Scene, Trail, perspective
from graphrec.domain import item_name
from graphrec.errors import InputError, NotFoundError
from graphrec.recommend.live import Live
from graphrec.store.graph import CYPHER, cypher
from graphrec.workspace import Workspace

FOUND = 20  # Of each label, in a search.
NEIGHBOURS = 8  # Of each relationship type and direction, in one step.
_BLANK = re.compile(r"\$(\w+)")


@dataclass(frozen=True)
class Phrase:
    name: str  # Its file in cypher/bloom/phrases.
    wording: str  # "looks with $item"

    @property
    def parameters(self) -> list[str]:
        return _BLANK.findall(self.wording)

    @property
    def with_blanks(self) -> str:
        return _BLANK.sub("…", self.wording)


@cache
def _phrases() -> dict[str, Phrase]:
    phrases = {}
    for path in sorted((CYPHER / "bloom" / "phrases").glob("*.cypher")):
        wording = cypher(f"bloom/phrases/{path.stem}").partition("\n")[0].removeprefix("// ")
        phrases[path.stem] = Phrase(path.stem, wording)
    return phrases


class Explorer:
    def __init__(self, workspace: Workspace, live: Live) -> None:
        self._workspace, self._live = workspace, live

    def search(self, text: str) -> Scene:
        """Whatever has this id, and the items, values, families and categories so named."""
        if not (text := text.strip()):
            raise InputError("Type a title, an id, or a value such as navy.")
        user = self._workspace.customers().user_id(text)
        rows = self._workspace.graph.read("curate/search", text=text, user=user, limit=FOUND)
        return self._named(Scene().add(row["node"] for row in rows))

    def expand(self, key: str, step: int = 0) -> Scene:
        """A few neighbours along each kind of link. Each further `step` gives the next few."""
        shown = {name: list(perspective()[name]) for name in ("labels", "relationships")}
        page = {"skip": max(step, 0) * NEIGHBOURS, "limit": NEIGHBOURS}
        rows = self._workspace.graph.read("curate/neighbours", key=key, **shown, **page)
        if not rows:
            raise NotFoundError("This node is no longer in the graph. Search for it again.")
        scene = Scene().add(value for row in rows for value in (row["node"], row["path"]))
        scene.more |= any((row["total"] or 0) > page["skip"] + NEIGHBOURS for row in rows)
        return self._named(scene)

    def phrases(self) -> list[Phrase]:
        return list(_phrases().values())

    def ask(self, name: str, values: Mapping[str, str] | None = None) -> Scene:
        """What a search phrase finds."""
        if not (phrase := _phrases().get(name)):
            raise NotFoundError(
                f"There is no phrase {name!r}. Choose from {', '.join(_phrases())}."
            )
        parameters = {name: (values or {}).get(name, "").strip() for name in phrase.parameters}
        if not all(parameters.values()):
            raise InputError(f'Fill in each blank of "{phrase.wording}".')
        rows = self._workspace.graph.read(f"bloom/phrases/{name}", **parameters)
        return self._named(Scene().add(value for row in rows for value in row.values()))

    def why(self, item: str, user: str | None = None, given: Sequence[str] = ()) -> Scene:
        """The item first, then the given ones and the path that each reason rests on."""
        graph, user = self._workspace.graph, user and self._workspace.customers().user_id(user)
        reasons = self._live.recommender().explain(item, user, given).reasons
        scene = Scene().add(row["item"] for row in graph.read("curate/nodes", ids=[item, *given]))
        question = {"user": user, "context": list(given), "candidates": [item]}
        for reason in reasons:
            if not reason.path:  # A pin.
                scene.trails.append(Trail(reason.text, [], []))
                continue
            # A reason tells its path in words. Its own query has the nodes.
            for row in graph.read(f"reasons/{reason.name}", **question):
                scene.add([path := row["path"]])
                nodes = [node.element_id for node in path.nodes]
                links = [link.element_id for link in path.relationships]
                scene.trails.append(Trail(reason.text, nodes, links))
        return self._named(scene)

    def _named(self, scene: Scene) -> Scene:
        """An item without a title goes by its category, which is not among its properties."""
        untitled = {
            node.properties["id"]: node
            for node in scene.nodes.values()
            if node.label == "Item" and not node.properties.get("title")
        }
        if untitled:
            for row in self._workspace.graph.read("curate/item_rows", ids=list(untitled)):
                if name := item_name(None, row["category"] or ""):
                    node = untitled[row["id"]]
                    scene.nodes[node.key] = replace(node, caption=name)
        return scene
