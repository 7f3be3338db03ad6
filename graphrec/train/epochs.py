"""Running a trainer for a set number of epochs, or until validation stops improving."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from graphrec.errors import ModelError
from graphrec.model.factors import Factors
from graphrec.progress import log
from graphrec.train.blend import Part
from graphrec.train.trainer import Trainer
from graphrec.train.validation import Verdict

_WORTH_WAITING = 0.001  # A smaller gain in merit is kept, but does not prolong the training.


def train_until_no_better(trainer: Trainer, judge: Callable[[Part], Verdict]) -> Part:
    best, best_merit, last_gain = None, -math.inf, 0
    curves: dict[str, list[float]] = {}
    for epoch in range(1, trainer.config.epochs + 1):
        label = f"{trainer.name.capitalize()}, epoch {epoch}"
        loss = trainer.run_epoch(label)
        if not (part := _current(trainer, epoch, loss)):
            note = f"The loss turned NaN in epoch {epoch}, so an earlier epoch was kept."
            best = best and replace(best, notes=(note,))
            break
        verdict = judge(part)
        for task, figures in verdict.figures.items():
            curves.setdefault(f"{trainer.name}, {task}", []).append(figures["auc"])
        aucs = ", ".join(
            f"{task} {figures['auc']:.4f}" for task, figures in verdict.figures.items()
        )
        log.info(f"{label}: loss {loss:.4f}, validation AUC {aucs}")
        if verdict.merit > best_merit + _WORTH_WAITING:
            last_gain = epoch
        if verdict.merit > best_merit:
            best, best_merit = part, verdict.merit
        if epoch >= last_gain + trainer.config.patience:
            break
    return replace(best or _diverged(), curves=curves)


def train_for(epochs: int, trainer: Trainer) -> Part:
    for epoch in range(1, epochs + 1):
        label = f"{trainer.name.capitalize()}, epoch {epoch} of {epochs}"
        loss = trainer.run_epoch(label)
        log.info(f"{label}: loss {loss:.4f}")
    return _current(trainer, epochs, loss) or _diverged()


def _current(trainer: Trainer, epoch: int, loss: float) -> Part | None:
    """None once training has diverged."""
    factors, weights = trainer.result()
    tables, towers = (
        {name: table.cpu().numpy() for name, table in part.items()}
        for part in (vars(factors), weights)
    )
    if not (math.isfinite(loss) and all(np.isfinite(table).all() for table in tables.values())):
        return None
    return Part(trainer.name, Factors(**tables), trainer.network.widths, epoch, towers=towers)


def _diverged() -> Part:
    raise ModelError(
        "The loss turned NaN, so no model was stored and the live one still serves. "
        "Lower the learning rates."
    )
