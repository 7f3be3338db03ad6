"""The rows that both sides of a race learn from, and the validation rows that judge them."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.sparse as sparse

from benchmarks.speed.timing import Figures, Stopwatch
from graphrec.device import choose_device, reusing_memory
from graphrec.loaders.snapshot import load_snapshot
from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY, OUTFIT, Factors
from graphrec.model.model import TASKS, Model
from graphrec.model.ranking import rank
from graphrec.train.assembly import Assembly
from graphrec.train.blend import Part
from graphrec.train.epochs import current
from graphrec.train.examples import build_examples, candidate_slots
from graphrec.train.fit import reproducibly, without_bare_nodes
from graphrec.train.gathering import history_matrix
from graphrec.train.steps import Replay
from graphrec.train.trainer import Trainer
from graphrec.train.validation import Validator

_JUDGED_USERS = 10_000


class Course:
    def __init__(self, snapshot: str, device: str) -> None:
        self.data = without_bare_nodes(load_snapshot(Path(snapshot)))
        self.device, self.slots = choose_device(device), candidate_slots(self.data)
        self._examples = build_examples(self.data, 0)
        self._learned = self._examples[~self._examples.valid]
        self._assembly = Assembly(self.data, TrainConfig(), "", self.device)
        self._validator = Validator(self._examples, self.slots, 0, with_prior=True)
        self.history = history_matrix(self.data, self._learned)[:-1, :-1]
        self.outfits = np.flatnonzero(self.slots == OUTFIT)

    def model_of(self, users: np.ndarray, candidates: np.ndarray) -> Model:
        """A peer's vectors, with no prior added."""
        users, items = (np.pad(table, ((0, 1), (0, 0))) for table in (users, candidates))
        factors = Factors.plain(items, users, np.append(self.slots, 0), fit=0)
        model = self._assembly.model([Part("", factors, {"id": items.shape[1]}, 0)], self._learned)
        return replace(model, prior=0 * model.prior, prior_weights=dict.fromkeys(TASKS, 0.0))

    def auc(self, model: Model, of: str = "auc") -> float:
        return self._validator.judge(model).figures["for_user"][of]

    def recall(self, model: Model) -> float:
        """Of outfits, at 20, among those that the user has not chosen."""
        wanted = history_matrix(self.data, self._examples[self._examples.valid])[:, self.outfits]
        users = np.flatnonzero(np.diff(wanted.indptr))
        users = np.random.default_rng(0).permutation(users)[:_JUDGED_USERS]
        context, seen = np.full((len(users), 1), NOBODY), self.history[users][:, self.outfits]
        places = rank(model, users, context, self.outfits, sparse.csr_array(seen), 20).places
        wanted = wanted[users] > 0
        hits = wanted[np.arange(len(users)).repeat(20), places.ravel()].reshape(-1, 20)
        return float((hits.sum(1) / wanted.sum(1)).mean())

    def race(
        self, network: str, figure: Callable[[Model], float], goal: float, lap: float = 1
    ) -> Figures:
        """Train one of our networks as `train` does, and judge it after each `lap` of an epoch."""
        watch, best = Stopwatch(), 0.0
        with reproducibly(), reusing_memory():
            trainer = Trainer(network, self.data, self._learned, TrainConfig(), self.device)
            trainer.replay = Replay(np.zeros(len(self._learned), bool), lap) if lap < 1 else None
            while best < goal and trainer.epoch * lap < trainer.config.epochs:
                model = self.model([current(trainer, trainer.run_epoch(network))])
                with watch.paused():
                    best = max(best, figure(model))
                print(f"{network}, {watch.seconds:.0f} s: {best:.4f}", file=sys.stderr)
        return {"seconds": watch.seconds if best >= goal else np.inf, "figure": best}

    def model(self, parts: list[Part | None]) -> Model:
        """Ours, with the weight of popularity that validation chooses."""
        model = self._assembly.model([part for part in parts if part], self._learned)
        return replace(model, prior_weights=self._validator.judge(model).prior_weights)

    def after_one_epoch(self, network: str) -> Part | None:
        trainer = Trainer(network, self.data, self._learned, TrainConfig(), self.device)
        return current(trainer, trainer.run_epoch(network))
