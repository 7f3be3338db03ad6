"""Fitting a ranker's trees to contests, and judging them on others."""

from functools import partial
from typing import Any

import numpy as np
import xgboost
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from graphrec.metrics import losses
from graphrec.model.ranker import Features, Ranker
from graphrec.train.contests import Contests

FEWEST_CONTESTS = 300
_PLENTY = 10_000  # With fewer contests, trees that have proved themselves are grown again on all.
_JUDGED_SHARE = 0.15
_MOST_TREES, _PATIENCE = 500, 25
_TREES = {
    "max_depth": 6,
    "learning_rate": 0.1,
    "min_child_weight": 5,
    "reg_lambda": 20,
    "colsample_bytree": 0.5,
    "max_bin": 128,
    "base_score": 0,
    "disable_default_eval_metric": True,
}


def fit_ranker(contests: Contests, seed: int) -> tuple[Ranker | None, dict[str, float]]:
    """The ranker, unless it does no better than the scorer; and figures for both."""
    contests = contests[np.flatnonzero(contests.right.any(1))]
    if len(contests) < FEWEST_CONTESTS:
        return None, {}
    owners = np.unique(contests.owners, return_inverse=True)[1]
    lots = np.random.default_rng(seed).permutation(owners.max() + 1)[owners] / (owners.max() + 1)
    # Some contests fit the trees, others choose how many, and yet others judge them.
    judged, stopping = contests[lots < _JUDGED_SHARE], contests[lots >= 1 - _JUDGED_SHARE / 2]
    fitted = contests[(lots >= _JUDGED_SHARE) & (lots < 1 - _JUDGED_SHARE / 2)]
    varies = np.fmax.reduce(fitted.features, (0, 1)) > np.fmin.reduce(fitted.features, (0, 1))
    if not (len(stopping) and varies.any()):
        return None, {}

    def first_stage_loss(log_scale: float) -> float:
        return _losses(fitted, np.exp(log_scale) * fitted.scores).mean()

    scale = float(
        np.exp(minimize_scalar(first_stage_loss, bounds=(-9, 2), options={"xatol": 0.05}).x)
    )

    def matrix(part: Contests, **options: object) -> xgboost.DMatrix:
        table = part.features.reshape(-1, len(varies))[:, varies]
        margins = scale * part.scores.ravel()
        return xgboost.QuantileDMatrix(
            table, base_margin=margins, max_bin=_TREES["max_bin"], **options
        )

    def grow(part: Contests, table: xgboost.DMatrix, trees: int, **options: Any) -> xgboost.Booster:
        objective = partial(_gradients, part)
        return xgboost.train(_TREES | {"seed": seed}, table, trees, obj=objective, **options)

    def ranker_of(booster: xgboost.Booster) -> Ranker:
        inputs = [name for name, used in zip(contests.names, varies, strict=True) if used]
        return Ranker(np.frombuffer(booster.save_raw(), np.uint8), inputs, scale)

    training = matrix(fitted)
    booster = grow(
        fitted,
        training,
        _MOST_TREES,
        evals=[(matrix(stopping, ref=training), "stopping")],
        custom_metric=lambda margins, _: ("loss", _losses(stopping, margins).mean()),
        callbacks=[xgboost.callback.EarlyStopping(rounds=_PATIENCE, save_best=True)],
        verbose_eval=False,
    )
    ranker, trees = ranker_of(booster), booster.num_boosted_rounds()
    corrected = judged.scores + ranker.correction(Features(judged.names, judged.features))
    before, after = _share_lost(judged, judged.scores), _share_lost(judged, corrected)
    figures = {
        "trees": trees,
        "ranker_rows": len(after),
        "ranker_auc": float(1 - after.mean()),
        "ranker_auc_gain": float((before - after).mean()),
    }
    gains = _losses(judged, scale * judged.scores) - _losses(judged, scale * corrected)
    if gains.mean() <= gains.std() / np.sqrt(len(gains)):
        return None, figures
    if len(contests) < _PLENTY:
        ranker = ranker_of(grow(contests, matrix(contests), trees))
    return ranker, figures


def _chances(contests: Contests, margins: np.ndarray) -> np.ndarray:
    """A softmax over each contest, as if it were over the whole catalogue."""
    with np.errstate(divide="ignore"):
        return softmax(margins.reshape(contests.right.shape) + np.log(contests.stands_for), axis=1)


def _losses(contests: Contests, margins: np.ndarray) -> np.ndarray:
    return -(np.log(_chances(contests, margins) + 1e-30) * contests.right).sum(1)


def _gradients(contests: Contests, margins: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
    chances, answers = (
        _chances(contests, margins),
        contests.right.sum(1, keepdims=True, dtype=np.float32),
    )
    return (answers * chances - contests.right).ravel(), (answers * chances * (1 - chances)).ravel()


def _share_lost(contests: Contests, scores: np.ndarray) -> np.ndarray:
    """For each right answer, the share of the catalogue's negatives that outscore it."""
    rows, places = np.nonzero(contests.right)
    weights = (contests.stands_for * ~contests.right)[rows]
    return (losses(scores[rows, places], scores[rows]) * weights).sum(1) / weights.sum(1).clip(1)
