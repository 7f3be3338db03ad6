"""A part of the graph, ready to draw. It holds only what the Bloom perspective names."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from graphrec.enrich.vocabulary import closest_known
from graphrec.options import read_toml
from graphrec.store.graph import CYPHER

MAX_NODES = 300


@cache
def perspective() -> dict[str, Any]:
    """Accounts, sessions, keys and rows marked `test` are not in it, so no scene can show them."""
    return read_toml(CYPHER / "bloom" / "perspective.toml")


@dataclass(frozen=True)
class Node:
    key: str  # Neo4j's element id.
    label: str
    caption: str
    color: str  # Its label's, or a color value's own: transparent if that is unknown.
    photo: str | None
    properties: dict[str, Any]


@dataclass(frozen=True)
class Link:
    key: str
    type: str
    source: str
    target: str
    color: str
    properties: dict[str, Any]


@dataclass(frozen=True)
class Trail:
    """One reason, and the keys of the nodes and links that are its evidence."""

    text: str
    nodes: list[str]
    links: list[str]


@dataclass
class Scene:
    nodes: dict[str, Node] = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)
    trails: list[Trail] = field(default_factory=list)
    more: bool = False  # Whether there was more than it holds.

    def add(self, values: Iterable[Any]) -> "Scene":
        """Take in the nodes and paths that a query returned."""
        for value in values:
            is_path = hasattr(value, "relationships")
            nodes = value.nodes if is_path else [value] if hasattr(value, "labels") else []
            for node in filter(None, map(_node, nodes)):
                if len(self.nodes) < MAX_NODES:
                    self.nodes[node.key] = node
                self.more |= node.key not in self.nodes
            for link in filter(None, map(_link, value.relationships if is_path else [])):
                if link.source in self.nodes and link.target in self.nodes:
                    self.links[link.key] = link
        return self


def _node(node: Any) -> Node | None:
    looks = perspective()["labels"]
    if not (label := next((name for name in looks if name in node.labels), None)):
        return None
    look = looks[label]
    caption = next(filter(None, map(node.get, look["caption"])), label)
    color = look["color"]
    if label == "AttributeValue" and node.get("kind") == "color":
        shade = closest_known("color", node["name"])
        color = (shade and shade.hex) or "transparent"
    return Node(node.element_id, label, str(caption), color, node.get("photo"), _shown(node, look))


def _link(link: Any) -> Link | None:
    if not (look := perspective()["relationships"].get(link.type)):
        return None
    ends = (link.start_node.element_id, link.end_node.element_id)
    return Link(link.element_id, link.type, *ends, look["color"], _shown(link, look))


def _shown(entity: Any, look: dict[str, Any]) -> dict[str, Any]:
    return {name: entity[name] for name in look.get("properties", ()) if name in entity}
