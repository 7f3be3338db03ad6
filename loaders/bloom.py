"""The Bloom perspective, put together from cypher/bloom."""

import json
import re
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphrec.files import write_atomically
from graphrec.options import read_toml
from graphrec.store.graph import CYPHER

_FOLDER = CYPHER / "bloom"
_BLOOM_VERSION = "2.7.0"  # The layout that this follows; newer Blooms upgrade it on import.

Json = dict[str, Any]


def save_perspective(path: Path) -> None:
    write_atomically(path, json.dumps(perspective(), indent=2).encode())


def perspective() -> Json:
    look = read_toml(_FOLDER / "perspective.toml")
    labels, relationships = look["labels"], look["relationships"]
    now = int(time.time() * 1000)
    stamps = {"createdAt": now, "lastEditedAt": now}
    item_category = list(labels).index("Item") + 1
    return {
        "name": "graphrec",
        "id": _id("perspective"),
        "version": _BLOOM_VERSION,
        **stamps,
        "categories": [_category(n, *label) | stamps for n, label in enumerate(labels.items(), 1)],
        "labels": {name: _properties(name, label) for name, label in labels.items()},
        "relationshipTypes": [_relationship(*entry) for entry in relationships.items()],
        "palette": {"colors": [label["color"] for label in labels.values()], "currentIndex": 0},
        "templates": [
            query
            | {"text": query["name"], "params": _parameters(query["name"], look["suggestions"])}
            for query in _queries("phrases", now)
        ],
        "sceneActions": [
            query | {"categories": [item_category], "relationshipTypes": []}
            for query in _queries("actions", now)
        ],
        "hiddenRelationshipTypes": look["hidden"],
        "hiddenCategories": [],
        "hideUncategorisedData": True,
        "isAuto": False,
        "parentPerspectiveId": False,
        "metadata": {
            "pathSegments": [
                {"source": ends["from"], "relationshipType": name, "target": target}
                for name, ends in relationships.items()
                for target in ends["to"]
            ],
            "indexes": [],
            "stats": {"labels": {}, "relationshipTypes": {}},
        },
    }


def _category(number: int, name: str, label: Json) -> Json:
    return {
        "id": number,
        "name": name,
        "labels": [name],
        "properties": [
            {"name": key, "exclude": False, "dataType": kind}
            for key, kind in label["properties"].items()
        ],
        "color": label["color"],
        "size": 1,
        "icon": "no-icon",
        "captionKeys": label["caption"],
        "styleRules": [],
    }


def _relationship(name: str, look: Json) -> Json:
    return {
        "id": name,
        "name": name,
        "properties": _properties(name, look),
        "color": look["color"],
        "size": 1,
        "captionKeys": ["0_REL_TYPE_CAPTION_KEY"],
    }


def _properties(owner: str, look: Json) -> list[Json]:
    kinds = look.get("properties", {})
    return [{"propertyKey": key, "type": owner, "dataType": kind} for key, kind in kinds.items()]


def _queries(folder: str, now: int) -> Iterator[Json]:
    for path in sorted((_FOLDER / folder).glob("*.cypher")):
        lines = path.read_text(encoding="utf-8").splitlines()
        yield {
            "name": lines[0].removeprefix("// "),
            "id": _id(f"{folder}/{path.stem}"),
            "createdAt": now,
            "cypher": "\n".join(line for line in lines if not line.startswith("//")),
            "isUpdateQuery": None,
            "hasCypherErrors": False,
        }


def _parameters(phrase: str, suggestions: Json) -> list[Json]:
    return [
        {
            "name": f"${name}",
            "dataType": "String",
            "collapsed": False,
            "suggestionLabel": suggestions[name][0],
            "suggestionProp": suggestions[name][1],
            "suggestionBoolean": False,
            "cypher": None,
        }
        for name in re.findall(r"\$(\w+)", phrase)
    ]


def _id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"graphrec/{name}"))
