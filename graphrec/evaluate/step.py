"""`evaluate`: given questions, or else the rows marked `test`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from graphrec.domain import SLOTS
from graphrec.errors import InputError
from graphrec.evaluate.held_out import HeldOut, Queries
from graphrec.evaluate.protocols import among_few, whole_catalog
from graphrec.evaluate.questions import answer_questions
from graphrec.evaluate.report import Evaluation
from graphrec.recommend.answers import MAX_K, Filters
from graphrec.recommend.recommender import Recommender
from graphrec.workspace import Workspace

_MOST_BLANKS = 20_000


def run_evaluation(
    recommender: Recommender,
    questions: Sequence[Path],
    ks: Sequence[int],
    slot: str | None,
    page: Path | None,
    workspace: Workspace,
) -> Evaluation:
    """With a `page` to write, the test rows are judged as well as any questions."""
    if not ks or not all(1 <= k <= MAX_K for k in ks):
        raise InputError(f"k must be from 1 to {MAX_K:,}.")
    held_out, user_id = HeldOut(recommender), workspace.customers().user_id
    tasks = [answer_questions(recommender, held_out, path, user_id) for path in questions]
    asked = _test_queries(held_out, Filters(slot=slot).slot) if page or not questions else {}
    for name, queries in asked.items():
        tasks += [whole_catalog(name, queries, ks), *among_few(name, queries)]
    notes = [] if tasks else ["There are no rows marked test to judge by, only validation figures."]
    if recommender.model.card.config.get("refit") and any("valid" in q.name for q in questions):
        notes.append("This model has learned from the rows marked valid. Use --set refit=false.")
    evaluation = Evaluation(recommender.version, tasks, recommender.model.card.validation, notes)
    if page:
        from graphrec.evaluate.cases import find_cases
        from graphrec.evaluate.page import write_page

        write_page(
            page,
            evaluation,
            recommender.model.card,
            find_cases(recommender, asked, workspace.photos),
        )
    return evaluation


def _test_queries(held_out: HeldOut, slot: str | None) -> dict[str, Queries]:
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
    return {name: queries for name, queries in asked.items() if queries}
