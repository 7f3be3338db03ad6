"""Why an item is recommended: evidence from the graph."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from graphrec.recommend.answers import Reason
from graphrec.store.graph import CYPHER, Graph, cypher


def reason_names() -> list[str]:
    return sorted(path.stem for path in (CYPHER / "reasons").glob("*.cypher"))


@cache
def reasons_query() -> str:
    """Every file of cypher/reasons as one query, so that a list costs one round trip."""
    branches = "UNION ALL\n".join(
        f"CALL () {{\n{cypher(f'reasons/{name}')}}}\n"
        f"RETURN '{name}' AS name, candidate, text, strength, path\n"
        for name in reason_names()
    )
    return re.sub(r".*// reasons/\*\n", lambda _: branches, cypher("serve/reasons"))


def find_reasons(
    graph: Graph, user: str | None, given: Sequence[str], candidates: Sequence[str]
) -> dict[str, list[Reason]]:
    """For each candidate, the most telling reason first."""
    reasons = defaultdict(list)
    parameters = {"user": user, "context": list(given), "candidates": list(candidates)}
    for row in graph.read_text(reasons_query(), **parameters):
        steps = zip(row["relationships"], row["nodes"][1:], strict=True)
        path = [row["nodes"][0], *(part for step in steps for part in step)]
        reasons[row["candidate"]].append(
            Reason(row["name"], row["text"], path, cypher(f"reasons/{row['name']}"))
        )
    return reasons
