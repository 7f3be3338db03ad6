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
    terms = {name: term for name, [term] in _first_stage(model, user, context, item).items()}
    if model.tasks(user, context, item)[0] in model.rankers:
        [[final]] = final_scores(model, user, context, item[:, None], np.array([False]))
        terms["evidence"] = final - sum(terms.values())
    return {name: float(term) for name, term in terms.items() if term}


def reasons_from_terms(
    model: Model, user: np.ndarray, context: np.ndarray, items: np.ndarray
) -> list[Reason]:
    """For each of the items [n], its largest term in words."""
    terms = _first_stage(model, user, context, items)
    names = [name for name in terms if name in _WORDS]
    words = ["something different to try", *(_WORDS[name] for name in names)]
    largest = np.argmax([np.zeros(len(items)), *(terms[name] for name in names)], axis=0)
    return [Reason("score", words[n], []) for n in largest]


def _first_stage(
    model: Model, user: np.ndarray, context: np.ndarray, items: np.ndarray
) -> dict[str, np.ndarray]:
    factors, nobody = model.factors, np.full(len(items), NOBODY)
    users, contexts = user.repeat(len(items)), context.repeat(len(items), 0)
    sides = {
        ("fit", "set"): factors.queries(nobody, contexts, factors.slots[items]),
        ("taste", "bias"): factors.queries(users, nobody[:, None], factors.slots[items]),
    }
    terms: dict[str, np.ndarray] = {}
    for (side, rest), queries in sides.items():
        products = queries.vectors * factors.items[items]
        terms |= {
            f"{side}_{n}": products[:, block].sum(1) for n, block in model.card.blocks.items()
        }
        terms[rest] = factors.score_pairs(replace(queries, vectors=0 * queries.vectors), items)
    weights = model.prior_weight(model.tasks(users, contexts, items))
    return terms | {"popularity": weights * model.prior[items]}
