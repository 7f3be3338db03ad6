"""`evaluate`: given questions, or else the rows marked `test`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from graphrec.domain import SLOTS
from graphrec.errors import InputError
from graphrec.evaluate.held_out import HeldOut
from graphrec.evaluate.protocols import among_few, whole_catalog
from graphrec.evaluate.questions import answer_questions
from graphrec.evaluate.report import Evaluation, Task
from graphrec.recommend.answers import MAX_K, Filters
from graphrec.recommend.recommender import Recommender

_MOST_BLANKS = 20_000


def run_evaluation(
    recommender: Recommender, questions: Sequence[Path], ks: Sequence[int], slot: str | None
) -> Evaluation:
    if not ks or not all(1 <= k <= MAX_K for k in ks):
        raise InputError(f"k must be from 1 to {MAX_K:,}.")
    held_out = HeldOut(recommender)
    if questions:
        tasks = [answer_questions(recommender, held_out, path) for path in questions]
    else:
        tasks = list(_test_tasks(held_out, ks, Filters(slot=slot).slot))
    notes = [] if tasks else ["There are no rows marked test to judge by, only validation figures."]
    return Evaluation(recommender.version, tasks, recommender.model.card.validation, notes)


def _test_tasks(held_out: HeldOut, ks: Sequence[int], slot: str | None) -> Iterator[Task]:
    if blanks := held_out.blanks():
        rows = (
            np.flatnonzero(blanks.wanted == SLOTS.index(slot)) if slot else np.arange(len(blanks))
        )
        blanks = blanks[np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_BLANKS])]
    asked = {
        "goes with": blanks,
        "for user": held_out.next_choices(on_outfit=False),
        "outfits": held_out.next_choices(on_outfit=True),
    }
    for name, queries in asked.items():
        if queries:
            yield whole_catalog(name, queries, ks)
            yield from among_few(name, queries)
