"""`evaluate`: given questions, or else the rows marked `test`."""

from collections.abc import Sequence
from pathlib import Path

from graphrec.domain import SLOTS
from graphrec.errors import InputError
from graphrec.evaluate.protocols import Protocols
from graphrec.evaluate.questions import answer_questions
from graphrec.evaluate.report import Evaluation
from graphrec.recommend.answers import MAX_K, Filters
from graphrec.recommend.recommender import Recommender


def run_evaluation(
    recommender: Recommender, questions: Sequence[Path], ks: Sequence[int], slot: str | None
) -> Evaluation:
    if not ks or not all(1 <= k <= MAX_K for k in ks):
        raise InputError(f"k must be from 1 to {MAX_K:,}.")
    wanted = Filters(slot=slot).slot
    if questions:
        tasks = [answer_questions(recommender, path) for path in questions]
    else:
        tasks = Protocols(recommender, ks).run(SLOTS.index(wanted) if wanted else None)
    notes = [] if tasks else ["There are no rows marked test to judge by, only validation figures."]
    return Evaluation(recommender.version, tasks, recommender.model.card.validation, notes)
