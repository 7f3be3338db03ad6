"""Running a trainer for a set number of epochs, or until validation stops improving."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from graphrec.errors import ModelError
from graphrec.model.factors import Factors
from graphrec.progress import log
from graphrec.train.blend import Part
from graphrec.train.checkpoints import Checkpoint
from graphrec.train.trainer import State, Trainer
from graphrec.train.validation import Verdict

_WORTH_WAITING = 0.001  # A smaller gain in merit is kept, but does not prolong the training.


@dataclass
class _Search:
    """For the best epoch."""

    best: Part | None = None
    merit: float = -math.inf
    last_gain: int = 0
    curves: dict[str, list[float]] = field(default_factory=dict)
    over: bool = False
    state: State = field(default_factory=dict)  # The trainer's, unless it is the best part's.

    @classmethod
    def resumed(cls, saved: dict[str, Any]) -> "_Search":
        if best := saved["best"]:
            best["factors"] = Factors(**best["factors"])
            saved["best"] = Part(**best)
        return cls(**saved)

    def note(self, part: Part, verdict: Verdict) -> None:
        for task, figures in verdict.figures.items():
            self.curves.setdefault(f"{part.name}, {task}", []).append(figures["auc"])
        if verdict.merit > self.merit + _WORTH_WAITING:
            self.last_gain = part.epochs
        if verdict.merit > self.merit:
            self.best, self.merit = part, verdict.merit
        self.state = {} if self.best is part else part.state


def train_until_no_better(
    trainer: Trainer, judge: Callable[[Part], Verdict], checkpoint: Checkpoint
) -> Part:
    saved, config = checkpoint.load(), trainer.config
    search = _Search.resumed(saved) if saved else _Search()
    if search.best and not search.over:
        trainer.restore(search.state or search.best.state)
    while not search.over:
        label = f"{trainer.name.capitalize()}, epoch {trainer.epoch + 1}"
        loss = trainer.run_epoch(label)
        if not (part := current(trainer, loss)):
            note = f"The loss turned NaN in epoch {trainer.epoch}, so an earlier epoch was kept."
            search.best = search.best and replace(search.best, notes=(note,))
            break
        search.note(part, verdict := judge(part))
        aucs = ", ".join(f"{task} {of['auc']:.4f}" for task, of in verdict.figures.items())
        log.info(f"{label}: loss {loss:.4f}, validation AUC {aucs}")
        search.over = trainer.epoch >= min(config.epochs, search.last_gain + config.patience)
        if search.over or checkpoint.is_due():
            checkpoint.save(replace(search, state={}) if search.over else search)
    return replace(search.best or _diverged(), curves=search.curves)


def train_for(epochs: int, trainer: Trainer, checkpoint: Checkpoint) -> Part:
    """So many more epochs."""
    first, loss = trainer.epoch, 0.0
    if saved := checkpoint.load():
        trainer.restore(saved)
    while (done := trainer.epoch - first) < epochs:
        label = f"{trainer.name.capitalize()}, epoch {done + 1} of {epochs}"
        loss = trainer.run_epoch(label)
        log.info(f"{label}: loss {loss:.4f}")
        if checkpoint.is_due():
            checkpoint.save(trainer.state())
    return current(trainer, loss) or _diverged()


def current(trainer: Trainer, loss: float) -> Part | None:
    """None once training has diverged."""
    factors, weights = trainer.result()
    tables, towers = (
        {name: table.cpu().numpy() for name, table in part.items()}
        for part in (vars(factors), weights)
    )
    if not (math.isfinite(loss) and all(np.isfinite(table).all() for table in tables.values())):
        return None
    described = trainer.name, Factors(**tables), trainer.network.widths, trainer.epoch
    return Part(*described, towers=towers, state=trainer.state())


def _diverged() -> Part:
    raise ModelError(
        "The loss turned NaN, so no model was stored and the live one still serves. "
        "Lower the learning rates."
    )
