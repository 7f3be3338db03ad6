"""Judging a model on held-back rows, and choosing how much popularity to add to it."""

from dataclasses import dataclass, replace

import numpy as np

from graphrec.metrics import auc, losses
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import final_scores
from graphrec.train.examples import Examples
from graphrec.train.sampling import KnownPositives, in_group, rows_by_task, wanted_groups

_MOST_ROWS = 10_000
_NEGATIVES = 500
# With the last, popularity all but decides. Any more, and it would outweigh a rule that buries.
_PRIOR_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 10.0)
_GRAPH_FITS = (1.0, 0.3, 0.1, 0.0)
_FEWEST_FOR_FIT, _RIVALS = 300, 8


@dataclass(frozen=True)
class Verdict:
    merit: float  # What early stopping compares.
    prior_weights: dict[str, float]
    figures: dict[str, dict[str, float]]


@dataclass(frozen=True)
class _Contest:
    """Rows that want the same slot, and the negatives that they share."""

    rows: Examples
    negatives: np.ndarray
    allowed: np.ndarray

    def share_lost(self, true: np.ndarray, negatives: np.ndarray) -> np.ndarray:
        return (losses(true, negatives) * self.allowed).sum(1) / self.allowed.sum(1)


class Validator:
    def __init__(self, examples: Examples, slots: np.ndarray, seed: int, with_prior: bool) -> None:
        self._with_prior = with_prior
        self._importance: dict[str, int] = {}
        random = np.random.default_rng(seed)
        known = KnownPositives(examples, len(slots))
        groups = wanted_groups(examples, slots)
        self.contests: dict[str, list[_Contest]] = {}
        for task, held_back in rows_by_task(examples, slots).items():
            self._importance[task] = len(held_back)
            sample = random.permutation(held_back)[:_MOST_ROWS]
            for group in np.unique(groups[sample]):
                pool = np.flatnonzero(in_group(slots, group))
                negatives = random.permutation(pool)[:_NEGATIVES]
                rows = sample[groups[sample] == group]
                allowed = known.allowed(rows, negatives)
                if (open_rows := allowed.any(1)).any():
                    contest = _Contest(examples[rows[open_rows]], negatives, allowed[open_rows])
                    self.contests.setdefault(task, []).append(contest)

    def judge(self, model: Model) -> Verdict:
        weights = _PRIOR_WEIGHTS if self._with_prior else (0.0,)
        chosen = {}
        figures, merits = {}, []
        for task, contests in self.contests.items():
            # [ways to score, rows]: each weight of the prior, and last popularity alone.
            lost = np.concatenate([_share_lost(model, c, weights) for c in contests], axis=1)
            aucs, mrrs = 1 - lost.mean(1), (1 / (1 + lost * _NEGATIVES)).mean(1)
            # Lists need the top of the ranking right, and scores all of it; this weighs both.
            merit = -np.log1p(lost * _NEGATIVES).mean(1) if self._with_prior else aucs
            best = int(merit[:-1].argmax())
            chosen[task] = weights[best]
            merits.append(merit[best])
            figures[task] = {
                "rows": lost.shape[1],
                "auc": float(aucs[best]),
                "mrr": float(mrrs[best]),
                "popularity_auc": float(aucs[-1]),
                "popularity_mrr": float(mrrs[-1]),
                "prior_weight": weights[best],
            }
        overall = np.average(merits, weights=[self._importance[task] for task in figures])
        return Verdict(float(overall), chosen, figures)


def with_best_graph_fit(model: Model, examples: Examples, seed: int) -> Model:
    """The graph branch finds what is near, which fills a list well, but may not tell what fits."""
    rows = examples[rows_by_task(examples, model.factors.slots)["goes_with"]]
    if len(model.card.shares) < 2 or len(rows) < _FEWEST_FOR_FIT:
        return model
    random = np.random.default_rng(seed)
    rows = rows[random.permutation(len(rows))[:_MOST_ROWS]]
    slots, rivals = model.factors.slots[rows.target], np.tile(rows.target[:, None], _RIVALS + 1)
    for slot in np.unique(slots):  # Other rows' answers, which are as popular.
        shape = (slots == slot).sum(), _RIVALS
        rivals[slots == slot, 1:] = random.choice(rows.target[slots == slot], shape)

    def auc_of(trial: Model) -> float:
        scores = final_scores(trial, np.full(len(rows), NOBODY), rows.context, rivals, slots >= 0)
        return auc(scores[:, 0], scores[:, 1:]).mean()

    return max((replace(model, graph_fit=weight) for weight in _GRAPH_FITS), key=auc_of)


def _share_lost(model: Model, contest: _Contest, weights: tuple[float, ...]) -> np.ndarray:
    rows, negatives = contest.rows, contest.negatives
    true = model.score_pairs(rows.user, rows.context, rows.target)
    others = model.score_all(rows.user, rows.context, negatives)
    blends = [
        contest.share_lost(true + w * model.prior[rows.target], others + w * model.prior[negatives])
        for w in weights
    ]
    return np.stack([*blends, contest.share_lost(model.uses[rows.target], model.uses[negatives])])
