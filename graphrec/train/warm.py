"""A warm retrain: the networks of the last fresh training go on to learn the rows since.

It always starts from that training, never from another warm one, so models cannot drift. All
that validation chose is kept, the rankers too: there are no unseen rows to fit new ones on.
"""

from dataclasses import replace

import numpy as np

from graphrec.errors import ModelError
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.train.assembly import Assembly, newest, noted
from graphrec.train.blend import Part
from graphrec.train.checkpoints import Checkpoints
from graphrec.train.comparison import compare
from graphrec.train.epochs import train_for
from graphrec.train.examples import DAY, build_examples, build_visits, candidate_slots
from graphrec.train.kept import Kept, among, hashed_ids, row_hashes
from graphrec.train.sampling import rows_by_task
from graphrec.train.steps import Replay
from graphrec.train.trainer import Trainer

_MOST_NEW = 0.05  # Of the rows, and of the items.
_MOST_GONE = 0.001  # Likes are taken back all the time, but rows moved to `test` must be unlearned.
_MOST_DAYS = 7
_EPOCHS, _REPLAYED = 3, 0.2


class NeedsFreshStart(ModelError):
    """Its text says why."""


class WarmRetrain:
    def __init__(self, assembly: Assembly, start: Model, kept: Kept, checkpoints: Checkpoints):
        self._assembly, self._start, self._kept = assembly, start, kept
        self._checkpoints = checkpoints
        self._examples = build_examples(assembly.data, assembly.config.seed)
        self._ids = hashed_ids(assembly.data)
        self._rows = row_hashes(self._ids, self._examples)
        self._new = ~among(self._rows, kept.rows)

    def run(self, version: int) -> Model:
        """`version` is that of the model that it starts from."""
        if reason := self._obstacle():
            raise NeedsFreshStart(reason)
        comparison = self._trial()
        comparison |= {"rival": f"model {version}"} if comparison else {}
        card = replace(self._start.card, comparison=comparison, started_from=version)
        if card.clearly_worse:
            raise NeedsFreshStart(f"a warm retrain is clearly worse than model {version}")
        assembly, examples = self._assembly, self._examples
        parts = self._parts("warm", np.ones(len(examples), bool))
        model = assembly.successor(replace(self._start, card=card), parts, examples)
        note = (
            f"It went on from model {version}, with {self._new.sum():,} new rows, and has that "
            "model's rankers and validation figures. `train --fresh` starts from nothing."
        )
        visits = build_visits(assembly.data, assembly.config.seed)
        return assembly.equipped(noted(model, note), examples, visits)

    def _obstacle(self) -> str | None:
        kept, then, now = self._kept, self._start.card.newest_row, newest(self._examples)
        obstacles = {
            "a user has been erased or joined": kept.has_lost_a_user(self._rows),
            "rows have been removed": 1 - among(kept.rows, self._rows).mean() > _MOST_GONE,
            "no row is new": not self._new.any(),
            f"over {_MOST_NEW:.0%} of the rows are new": self._new.mean() > _MOST_NEW,
            f"over {_MOST_NEW:.0%} of the items are new or changed": (
                kept.changed_items(self._assembly.data, self._ids) > _MOST_NEW
            ),
            f"the rows reach over {_MOST_DAYS} days beyond the last fresh training's": (
                then and now and now - then > _MOST_DAYS * DAY
            ),
        }
        return next((reason for reason, holds in obstacles.items() if holds), None)

    def _trial(self) -> dict[str, object]:
        """Learn the new rows of half of the users, and compare the networks on the others'."""
        examples, seed = self._examples, self._assembly.config.seed
        users = self._assembly.data["user"].num_nodes
        owners = np.where(examples.user == NOBODY, users + examples.origin, examples.user)
        held = self._new & (np.random.default_rng(seed).random(owners.max() + 1) < 0.5)[owners]
        # No row that is held has been seen, whatever its time: so all count as newer.
        rows = replace(examples, valid=held, at=np.ones(len(held)))
        if not any(map(len, rows_by_task(rows, candidate_slots(self._assembly.data)).values())):
            return {}
        start = self._start
        rival = replace(start, rankers={}, card=replace(start.card, newest_row=-np.inf))
        trial = self._assembly.successor(rival, self._parts("trial", ~held), examples[~held])
        return compare(trial, rival, rows, seed)

    def _parts(self, phase: str, rows: np.ndarray) -> list[Part]:
        given, parts = self._assembly, []
        for name, share in self._start.card.shares.items():
            trainer = Trainer(name, given.data, self._examples[rows], given.config, given.device)
            if not (state := self._kept.carried(name, trainer.state(), self._ids)):
                raise NeedsFreshStart("the items have other kinds of features now")
            trainer.restore(state)
            trainer.replay = Replay(self._new[rows], _REPLAYED)
            try:
                part = train_for(_EPOCHS, trainer, self._checkpoints.of(f"{name}, {phase}"))
            except ModelError as error:
                raise NeedsFreshStart("the loss of a warm retrain turned NaN") from error
            parts.append(replace(part, share=share, state={}))
        return parts
