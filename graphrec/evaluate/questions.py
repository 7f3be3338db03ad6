"""Published questions with fixed candidates: IQON3000's negatives, or blanks to fill in."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from graphrec import metrics
from graphrec.evaluate.held_out import HeldOut
from graphrec.evaluate.report import Task, make_task, parts_of
from graphrec.loaders.questions import as_queries, read_questions
from graphrec.model.ranking import score_rows
from graphrec.recommend.recommender import Recommender


def answer_questions(
    recommender: Recommender, held_out: HeldOut, path: Path, user_id: Callable[[str], str]
) -> Task:
    rows = read_questions(path)
    # Each question's rows together, the true one first.
    rows = rows.sort_values(["question", "label"], ascending=[True, False])
    users, contexts, candidates = as_queries(rows, user_id)
    model, named = recommender.model, recommender.shelf.item_named
    contexts, candidates = [[*map(named, given)] for given in contexts], [*map(named, candidates)]
    recommender.shelf.places({item for given in contexts for item in given})
    # Users as they were trained: what they have done since may be the very rows asked about.
    systems = {"model": score_rows(model, users, contexts, candidates)}
    on_shelf = recommender.shelf.places(candidates)
    systems |= {name: scores[on_shelf] for name, scores in held_out.items.baselines.items()}
    starts = np.flatnonzero(rows.label)
    sizes = np.diff(starts, append=len(rows))
    measures = {"auc": metrics.auc, "mrr": metrics.reciprocal_rank, "fitb": metrics.first_place}
    values = {system: {name: np.empty(len(starts)) for name in measures} for system in systems}
    for size in np.unique(sizes):
        places = starts[sizes == size, None] + np.arange(size)
        for system, scores in systems.items():
            for name, measure in measures.items():
                true, negatives = scores[places[:, 0]], scores[places[:, 1:]]
                values[system][name][sizes == size] = measure(true, negatives)
    askers = pd.Series([users[start] or start for start in starts], dtype=object)
    parts = parts_of(held_out.items, [users[start] for start in starts], on_shelf[starts])
    return make_task(path.name, values, pd.factorize(askers)[0], parts)
