"""Rankers for a scorer: one for each kind of list where validation shows that it pays."""

from dataclasses import replace

from torch_geometric.data import HeteroData

from graphrec.model.model import Model
from graphrec.progress import log
from graphrec.train.boosting import FEWEST_CONTESTS, fit_ranker
from graphrec.train.contests import ContestMaker
from graphrec.train.examples import Examples
from graphrec.train.gathering import gather_evidence
from graphrec.train.sampling import rows_by_task


def with_rankers(
    model: Model, data: HeteroData, examples: Examples, visits: Examples, seed: int
) -> Model:
    """`model` must have been trained without the validation rows, or the trees learn the leak."""
    tasks = {task: examples[r] for task, r in rows_by_task(examples, model.factors.slots).items()}
    tasks |= {"fit": tasks["goes_with"], "next": visits[visits.valid]}
    tasks = {task: rows for task, rows in tasks.items() if len(rows) >= FEWEST_CONTESTS}
    if not tasks:
        return model
    informed = replace(model, evidence=gather_evidence(data, examples[~examples.valid], seed))
    maker = ContestMaker(informed, examples, seed)
    rankers, validation = {}, dict(model.card.validation)
    for task, rows in tasks.items():
        ranker, figures = fit_ranker(maker.make(task, rows), seed)
        log.info(f"Ranker, {task}: {'used' if ranker else 'no better than the networks alone'}")
        if ranker:
            rankers[task] = ranker
            validation[task] = validation.get(task, {}) | figures
    card = replace(model.card, validation=validation)
    return replace(informed, rankers=rankers, card=card) if rankers else model
