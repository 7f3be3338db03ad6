"""Whether a new model is clearly worse than the live one, on rows that neither was trained on."""

from dataclasses import asdict
from typing import Any

import numpy as np

from graphrec import metrics
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import final_scores
from graphrec.train.examples import Examples
from graphrec.train.sampling import in_group, rows_by_task, wanted_groups

_MOST_ROWS = 2_000
_NEGATIVES = 20
_FEWEST_GROUPS = 20  # A bootstrap over fewer gives intervals that are too narrow.


def compare(model: Model, live: Model | None, examples: Examples, seed: int) -> dict[str, Any]:
    """The paired gain in AUC over the live model on rows newer than its own, or over popularity."""
    slots, random = model.factors.slots[:-1], np.random.default_rng(seed)
    rows = examples[np.concatenate(list(rows_by_task(examples, slots).values()))]
    newer = rows[rows.at > ((live and live.card.newest_row) or np.inf)]
    rival = live if len(np.unique(_owners(newer))) >= _FEWEST_GROUPS else None
    rows = newer if rival else rows
    rows = rows[random.permutation(len(rows))[:_MOST_ROWS]]
    if len(np.unique(_owners(rows))) < _FEWEST_GROUPS:
        return {}
    groups = wanted_groups(rows, slots)
    candidates = np.tile(rows.target[:, None], _NEGATIVES + 1)
    for group in np.unique(groups):
        pool = np.flatnonzero(in_group(slots, group))
        candidates[groups == group, 1:] = random.choice(pool, ((groups == group).sum(), _NEGATIVES))

    def aucs(judged: Model | None) -> np.ndarray:
        scores = _scores(judged, model, rows, candidates) if judged else model.uses[candidates]
        return metrics.auc(scores[:, 0], scores[:, 1:])

    [gain] = metrics.summarize([aucs(model) - aucs(rival)], _owners(rows))
    return {"rival": "the live model" if rival else "popularity", "rows": len(rows), **asdict(gain)}


def _owners(rows: Examples) -> np.ndarray:
    return np.where(rows.user == NOBODY, -1 - rows.origin, rows.user)


def _scores(judged: Model, source: Model, rows: Examples, candidates: np.ndarray) -> np.ndarray:
    """The rows are in the numbers of `source`."""
    users = np.append(judged.user_numbers(source.user_ids), NOBODY)
    numbers = np.concatenate(
        [judged.item_numbers(source.item_ids), judged.outfit_numbers(source.outfit_ids), [NOBODY]]
    )
    asked = users[rows.user], numbers[rows.context], numbers[candidates]
    return final_scores(judged, *asked, np.zeros(len(rows), bool))
