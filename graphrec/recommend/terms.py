"""A score, split into its terms."""

from dataclasses import replace

import numpy as np

from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import final_scores
from graphrec.recommend.answers import Reason

# Said of the largest term, when the graph holds no evidence.
_WORDS = {
    "fit_visual": "its look suits what you chose",
    "fit_text": "its style suits what you chose",
    "fit_attribute": "its color and cut suit what you chose",
    "fit_id": "pieces like these are chosen together",
    "fit_graph": "pieces like these are chosen together",
    "taste_visual": "its look suits your taste",
    "taste_text": "its style suits your taste",
    "taste_attribute": "its color and cut suit your taste",
    "taste_id": "it fits the pattern of your choices",
    "taste_graph": "it fits the pattern of your choices",
    "popularity": "it has been chosen before",
}


def score_terms(
    model: Model, user: np.ndarray, context: np.ndarray, item: np.ndarray
) -> dict[str, float]:
    """The terms of a list's score, for one user [1] with a context [1, c] and an item [1]."""
    factors, nobody = model.factors, np.array([NOBODY])
    sides = {
        "fit": factors.queries(nobody, context, factors.slots[item]),
        "taste": factors.queries(user, nobody[:, None], factors.slots[item]),
    }
    terms = {
        f"{side}_{name}": (query.vectors * factors.items[item])[0, block].sum()
        for side, query in sides.items()
        for name, block in model.card.blocks.items()
    }
    [task] = tasks = model.tasks(user, context, item)
    for name, side in (("set", "fit"), ("bias", "taste")):
        rest = replace(sides[side], vectors=0 * sides[side].vectors)
        [terms[name]] = factors.score_pairs(rest, item)
    [terms["popularity"]] = model.prior_weight(tasks) * model.prior[item]
    if task in model.rankers:
        [[final]] = final_scores(model, user, context, item[:, None], np.array([False]))
        terms["evidence"] = final - sum(terms.values())
    return {name: float(term) for name, term in terms.items() if term}


def reason_from_terms(terms: dict[str, float]) -> Reason:
    telling = {name: term for name, term in terms.items() if name in _WORDS and term > 0}
    largest = max(telling, key=telling.__getitem__, default=None)
    return Reason("score", _WORDS[largest] if largest else "something different to try", [])
