"""The processes that train one model together. Outside `torchrun`, the team is one process.

All take the same steps, each on its share of a step's rows, and add up their gradients.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1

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
            distributed.broadcast_object_list(outcome)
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
