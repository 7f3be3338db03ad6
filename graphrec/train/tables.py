"""Tables with a row per user or candidate, of which a step reads and changes only a few."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from graphrec.train.team import Team


class IdTable(nn.Module):
    """With its own Adam. Unlike sparse gradients, this needs no sort, and works across GPUs."""

    mean: Tensor
    variance: Tensor
    steps: Tensor

    def __init__(self, weight: Tensor, learning_rate: float, regularization: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight, requires_grad=False)
        self.learning_rate, self.regularization = learning_rate, regularization
        self.register_buffer("mean", torch.zeros_like(weight))
        self.register_buffer("variance", torch.zeros_like(weight))
        self.register_buffer("steps", torch.zeros(()))

    def forward(self, numbers: Tensor) -> Tensor:
        """The rows of these distinct numbers."""
        rows = self.weight.index_select(0, numbers)
        if self.training:
            self._in_use = numbers, rows.requires_grad_()
        return rows

    @torch.no_grad()
    def update(self, team: Team) -> None:
        """A step on the rows last read, with the gradient of λreg·‖rows‖² added."""
        numbers, rows = self._in_use
        gradient = torch.zeros_like(rows) if rows.grad is None else rows.grad.contiguous()
        numbers, gradient = team.sum_rows(numbers, gradient)
        tables = self.weight, self.mean, self.variance
        rows, mean, variance = (table.index_select(0, numbers) for table in tables)
        adam(
            *([rows], [gradient], [mean], [variance], [], [self.steps]),
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=self.learning_rate,
            weight_decay=2 * self.regularization,
            eps=1e-8,
            maximize=False,
        )
        for table, changed in zip(tables, (rows, mean, variance), strict=True):
            table.index_copy_(0, numbers, changed)
