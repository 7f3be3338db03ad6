"""What a trainer needs of the scorer and of the graph branch."""

import torch
from torch import Tensor, nn

from graphrec.model.config import TrainConfig


class Network(nn.Module):
    """`forward(users, candidates)` gives the `Factors` of just those, and their λreg·‖Θ‖²."""

    widths: dict[str, int]  # Each modality's columns in the factors.

    def __init__(self, config: TrainConfig) -> None:
        super().__init__()
        self.config = config

    def start_epoch(self) -> None:
        """For what is worked out once an epoch."""

    def tower_weights(self) -> dict[str, Tensor]:
        """What encodes an item that arrives after training."""
        return {}

    def table_parameters(self) -> list[Tensor]:
        """Those with a row per user or candidate, and sparse gradients."""
        return [m.weight for m in self.modules() if isinstance(m, nn.Embedding) and m.sparse]

    def shared_parameters(self) -> list[nn.Parameter]:
        tables = set(self.table_parameters())
        return [parameter for parameter in self.parameters() if parameter not in tables]


def with_nobody(table: Tensor) -> Tensor:
    return torch.cat([table, table.new_zeros(1, *table.shape[1:])])
