"""What a trainer needs of the scorer and of the graph branch."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY
from graphrec.train.tables import IdTable


@dataclass(frozen=True)
class Members:
    """The users and candidates whose factors are asked for, each sorted."""

    users: Tensor
    candidates: Tensor
    items: int  # So many of the candidates are items; outfits follow.
    pieces: Tensor  # [those outfits, pieces]: places among the candidates, or NOBODY.


class Network(nn.Module):
    """`forward(members)` gives the `Factors` of just those, and a penalty on them, if any."""

    widths: dict[str, int]  # Each modality's columns in the factors.
    pieces: Tensor  # [outfits, pieces]: the items that an outfit's vector needs, or NOBODY.
    regularization = 0.0  # λreg of the shared weights.

    def __init__(self, config: TrainConfig, item_count: int, pieces: Tensor) -> None:
        super().__init__()
        self.config, self.item_count = config, item_count
        self.register_buffer("pieces", pieces, persistent=False)

    def members(self, users: Tensor, candidates: Tensor) -> tuple[Members, Tensor, Tensor]:
        """Also each given number's place among the members, which for NOBODY is NOBODY."""
        outfits = candidates[candidates >= self.item_count].unique()
        pieces = self.pieces.index_select(0, outfits - self.item_count)
        users, user_places = _numbered(users)
        needed, places = _numbered(torch.cat([candidates, pieces.flatten()]))
        own, of_pieces = places.split([len(candidates), pieces.numel()])
        members = Members(users, needed, len(needed) - len(outfits), of_pieces.view_as(pieces))
        return members, user_places, own

    def start_epoch(self) -> None:
        """For what is worked out once an epoch."""

    def tower_weights(self) -> dict[str, Tensor]:
        """What encodes an item that arrives after training."""
        return {}

    def tables(self) -> dict[str, IdTable]:
        return {name: m for name, m in self.named_modules() if isinstance(m, IdTable)}

    def shared_parameters(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}


def _numbered(numbers: Tensor) -> tuple[Tensor, Tensor]:
    distinct, places = nn.functional.pad(numbers, (0, 1), value=NOBODY).unique(return_inverse=True)
    return distinct[1:], places[:-1] - 1


def with_nobody(table: Tensor) -> Tensor:
    return torch.cat([table, table.new_zeros(1, *table.shape[1:])])


def weighted_sums(table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    """[n, d] from the table's rows [n, c], where NOBODY must have no weight."""
    if not len(table):
        return table.new_zeros(len(rows), table.shape[1])
    return nn.functional.embedding_bag(
        rows.clamp(min=0), table, per_sample_weights=weights, mode="sum"
    )
