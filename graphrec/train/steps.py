"""An epoch as steps, laid out on the device.

Whatever has a size that depends on the data is worked out here, for many steps at a time. The
steps themselves then never make the host wait for the device.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphrec.model.factors import NOBODY, OUTFIT
from graphrec.train.examples import Examples
from graphrec.train.negatives import NegativeSampler, PositiveMask
from graphrec.train.network import Members, Network
from graphrec.train.sampling import ANY_ITEM, KnownPositives, wanted_groups
from graphrec.train.team import Team

_FEWEST_STEPS = 20  # In an epoch, so that a small shop's model moves too.
_ROWS_AHEAD = 2**17


@dataclass(frozen=True)
class Step:
    """Rows in the order of what they want. Numbers are places among the members, or NOBODY."""

    members: Members
    user: Tensor  # [n]
    context: Tensor  # [n, c]
    with_context: int  # Only so many of the first rows can have one.
    target: Tensor  # [n]
    sizes: list[int]  # Of the groups of rows that want the same, and share their negatives.
    negatives: Tensor  # [groups, k]
    known: Tensor  # [n, k]: marks the negatives of a row's group that are its known positives.


class Epoch(NamedTuple):
    rows: int
    length: int
    steps: Iterator[Step]


class Replay(NamedTuple):
    """A short epoch: all of the new rows, and a share of the others."""

    new: np.ndarray  # [n]: marks them.
    share: float


class Steps:
    def __init__(self, examples: Examples, slots: np.ndarray, network: Network, team: Team) -> None:
        self._network, self._config, self._team = network, network.config, team
        self._device = device = network.pieces.device
        origins = np.unique(examples.origin, return_inverse=True)[1]
        columns = examples.user, examples.context, examples.target, wanted_groups(examples, slots)
        self._user, self._context, self._target, self._group, self._origin = (
            torch.tensor(column, device=device) for column in (*columns, origins)
        )
        self._sampler = NegativeSampler(examples, slots, self._config.popularity_power, device)
        self._mask = PositiveMask(KnownPositives(examples, len(slots)), device)

    def of_epoch(self, seed: int, replay: Replay | None = None) -> Epoch:
        """The seed decides all, so that every process of a team draws the same."""
        random = torch.Generator(self._device).manual_seed(seed)
        rows = len(self._origin)
        # An outfit's rows stay together, so that its pieces are encoded once.
        turns = torch.randperm(rows, generator=random, device=self._device)[self._origin]
        order = turns.argsort(stable=True)
        if replay:
            # Drawn apart from the turns, so that the new rows are spread among the old.
            drawn = torch.rand(rows, generator=random, device=self._device)[self._origin]
            taken = torch.as_tensor(replay.new, device=self._device) | (drawn < replay.share)
            order = order[taken[order]]
        in_full = max(-(-rows // self._config.batch_size), min(_FEWEST_STEPS, rows))
        batches = order.tensor_split(max(1, -(-in_full * len(order) // rows)))
        return Epoch(len(order), len(batches), self._laid_out(batches, random))

    def _laid_out(self, batches: Sequence[Tensor], random: torch.Generator) -> Iterator[Step]:
        ahead = max(1, _ROWS_AHEAD // max(1, len(batches[0])))
        for first in range(0, len(batches), ahead):
            yield from [self._step(rows, random) for rows in batches[first : first + ahead]]

    def _step(self, rows: Tensor, random: torch.Generator) -> Step:
        turns = max(1, -(-len(rows) // self._config.rows_per_draw))
        draws, chances = (
            torch.rand(shape, generator=random, device=self._device)
            for shape in ((ANY_ITEM + 1, turns, self._config.negatives), rows.shape)
        )
        rows, chances = self._team.share(rows), self._team.share(chances)
        groups, order = self._group[rows].sort(stable=True)
        rows, counts = rows[order], groups.bincount(minlength=ANY_ITEM + 1).tolist()
        most = -(-self._config.rows_per_draw // self._team.size)
        sizes = {
            (group, turn): min(most, count - first)
            for group, count in enumerate(counts)
            for turn, first in enumerate(range(0, count, most))
        }
        # A process may have no share of a tiny step.
        sizes = sizes or {(int(self._group[0]), 0): 0}
        negatives = torch.stack([self._sampler.draw(key[0], draws[key]) for key in sizes])
        known = list(map(self._mask.known, rows.split(list(sizes.values())), negatives))

        user, context = self._with_parts_dropped(rows, chances[order])
        given = context[: sum(counts[:OUTFIT])]
        parts = given.flatten(), self._target[rows], negatives.flatten()
        members, user, places = self._network.members(user, torch.cat(parts))
        of_given, target, of_negatives = places.split([len(part) for part in parts])
        given.copy_(of_given.view_as(given))
        return Step(
            *(members, user, context, len(given), target, list(sizes.values())),
            *(of_negatives.view_as(negatives), torch.cat(known)),
        )

    def _with_parts_dropped(self, rows: Tensor, chances: Tensor) -> tuple[Tensor, Tensor]:
        """Callers may give only a user or only items, so each term must also work alone."""
        user, context = self._user[rows], self._context.index_select(0, rows)
        has_both, share = (context[:, 0] != NOBODY) & (user != NOBODY), self._config.query_dropout
        return (
            user.masked_fill(has_both & (chances < share), NOBODY),
            context.masked_fill((has_both & (chances >= 1 - share))[:, None], NOBODY),
        )
