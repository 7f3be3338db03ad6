"""Why an item is recommended: evidence from the graph."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from graphrec.recommend.answers import Reason
from graphrec.store.graph import CYPHER, Graph, cypher

PINNED = Reason("pin", "picked by the shop", [])
_SHOWN = 3


class Reasons(NamedTuple):
    texts: list[list[str]]  # For each item of a list.
    degraded: bool = False


def reason_names() -> list[str]:
    return sorted(path.stem for path in (CYPHER / "reasons").glob("*.cypher"))


@cache
def reasons_query(user: bool = True, context: bool = True) -> str:
    """The files of cypher/reasons that can apply, as one query: a list costs one round trip."""
    lacking = {
        f"// Needs ${name}." for name, has in (("user", user), ("context", context)) if not has
    }
    files = {name: cypher(f"reasons/{name}") for name in reason_names()}
    branches = "UNION ALL\n".join(
        f"CALL () {{\n{text}}}\nRETURN '{name}' AS name, candidate, text, strength, path\n"
        for name, text in files.items()
        if lacking.isdisjoint(text.splitlines())
    )
    return re.sub(r".*// reasons/\*\n", lambda _: branches, cypher("serve/reasons"))


def find_reasons(
    graph: Graph,
    user: str | None,
    given: Sequence[str],
    candidates: Sequence[str],
    paths: bool = True,
) -> dict[str, list[Reason]]:
    """For each candidate, the most telling reason first."""
    reasons: dict[str, list[Reason]] = defaultdict(list)
    if not candidates:
        return reasons
    query = reasons_query(user is not None, bool(given))
    parameters = {"user": user, "context": list(given), "candidates": list(candidates)}
    [found] = graph.read_text(query, paths=paths, **parameters)
    for candidate, name, text, *evidence in found["rows"]:
        path = _interleaved(*evidence) if paths else []
        reasons[candidate].append(Reason(name, text, path, cypher(f"reasons/{name}")))
    return reasons


def _interleaved(nodes: list[str], relationships: list[str]) -> list[str]:
    steps = zip(relationships, nodes[1:], strict=True)
    return [nodes[0], *(part for step in steps for part in step)]


def most_telling(reasons: Sequence[Sequence[str]]) -> list[str]:
    """Of an item, or of an outfit's pieces, whose first reasons come before their second."""
    texts = (text for n in range(_SHOWN) for found in reasons for text in found[n : n + 1])
    return list(dict.fromkeys(texts))[:_SHOWN]
