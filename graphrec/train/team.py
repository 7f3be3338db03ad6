"""The processes that train one model together. Outside `torchrun`, the team is one process.

All take the same steps, each on its share of a step's rows, and add up their gradients.
"""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from graphrec.device import choose_device
from graphrec.progress import log, report_to

_LONGEST_WORK = timedelta(days=1)  # Of the leader, while the others wait.

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1
    patient: Any = None  # The process group in which to wait for the leader.

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share(self, rows: Tensor) -> Tensor:
        return rows.tensor_split(self.size)[self.rank]

    def in_step(self, module: nn.Module) -> nn.Module:
        """The module, with its gradients averaged over the team."""
        if self.size == 1:
            return module
        return DistributedDataParallel(module, broadcast_buffers=False, find_unused_parameters=True)

    def from_leader(self, work: Callable[[], T]) -> T:
        """Only the leader does the work, so that machines that round differently still agree."""
        outcome: list[Any] = [work() if self.leads else None]
        if self.size > 1:
            distributed.broadcast_object_list(outcome, 0, self.patient)
        return outcome[0]

    def mean(self, value: Tensor) -> Tensor:
        if self.size > 1:
            distributed.all_reduce(value)
        return value / self.size

    def sum_rows(self, numbers: Tensor, gradients: Tensor) -> tuple[Tensor, Tensor]:
        """The table rows that anyone used, and their gradients as `in_step` would average them."""
        if self.size == 1:
            return numbers, gradients
        most = numbers.new_tensor(len(numbers))
        distributed.all_reduce(most, distributed.ReduceOp.MAX)
        own = nn.functional.pad(numbers, (0, int(most) - len(numbers)), value=-1)
        everyones = [torch.empty_like(own) for _ in range(self.size)]
        distributed.all_gather(everyones, own)
        used = torch.cat(everyones).unique()
        used = used[used >= 0]
        totals = gradients.new_zeros(len(used), gradients.shape[1])
        totals.index_copy_(0, torch.searchsorted(used, numbers), gradients)
        return used, self.mean(totals)


ALONE = Team()


def planned_team() -> Team:
    """What `torchrun` has told this process."""
    return Team(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)))


def own_device(device: torch.device) -> torch.device:
    """Each of a machine's processes takes a GPU of its own."""
    if device.type != "cuda" or device.index is not None or "LOCAL_RANK" not in os.environ:
        return device
    return choose_device(f"cuda:{os.environ['LOCAL_RANK']}")


@contextmanager
def joined(device: torch.device) -> Iterator[Team]:
    team = planned_team()
    if team.size == 1:
        yield ALONE
        return
    if not team.leads:
        log.setLevel(logging.WARNING)
        report_to(lambda progress: None)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    # torchrun's store outlives a restart, and still holds the addresses of the dead.
    store, _, _ = next(distributed.rendezvous("env://"))
    attempt = distributed.PrefixStore(os.environ.get("TORCHELASTIC_RESTART_COUNT", "0"), store)
    backend = "nccl" if device.type == "cuda" else "gloo"
    distributed.init_process_group(backend, store=attempt, rank=team.rank, world_size=team.size)
    try:
        yield replace(team, patient=distributed.new_group(backend="gloo", timeout=_LONGEST_WORK))
    finally:
        distributed.destroy_process_group()
