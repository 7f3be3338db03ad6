"""Why an item is recommended: evidence from the graph, and the terms of its score."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.recommend.answers import Reason
from graphrec.store.graph import CYPHER, Graph, cypher

# Said when the graph holds no evidence, of the largest term of the score.
_TERM_WORDS = {
    "fit_visual": "its look suits what you chose",
    "fit_text": "its style suits what you chose",
    "fit_attribute": "its color and cut suit what you chose",
    "fit_id": "pieces like these are chosen together",
    "taste_visual": "its look suits your taste",
    "taste_text": "its style suits your taste",
    "taste_attribute": "its color and cut suit your taste",
    "taste_id": "it fits the pattern of your choices",
    "popularity": "other shoppers have chosen it",
}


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


def score_terms(model: Model, user: np.ndarray, context: np.ndarray, item: int) -> dict[str, float]:
    """The terms of a list's score for one user [1] with a context [1, c]."""
    factors, nobody = model.factors, np.array([NOBODY])
    wanted = factors.slots[[item]]
    sides = {
        "fit": factors.queries(nobody, context, wanted)[0],
        "taste": factors.queries(user, nobody[:, None], wanted)[0],
    }
    starts = np.cumsum([0, *model.card.widths.values()])[:-1]
    terms = {
        f"{side}_{modality}": term
        for side, query in sides.items()
        for modality, term in zip(
            model.card.widths, np.add.reduceat(query * factors.items[item], starts), strict=True
        )
    }
    terms["bias"] = factors.score_pairs(0 * sides["fit"][None], user, np.array([item]))[0]
    terms["popularity"] = model.prior_weight(user, context)[0] * model.prior[item]
    return {name: float(term) for name, term in terms.items() if term}


def reason_from_terms(terms: dict[str, float]) -> Reason:
    telling = {name: term for name, term in terms.items() if name in _TERM_WORDS and term > 0}
    largest = max(telling, key=telling.__getitem__, default=None)
    return Reason("score", _TERM_WORDS[largest] if largest else "something different to try", [])
