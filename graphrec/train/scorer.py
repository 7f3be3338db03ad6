"""The tri-modal scorer of LLM-PAI-BPR, for user m, given item i and candidate j.

    p(m, i, j) = μ·s(i, j) + (1 − μ)·c(m, j)
    s(i, j)    = λv·zv_i·zv_j + λt·zt_i·zt_j + λa·za_i·za_j + λid·v_i·v_j
    c(m, j)    = b_m + b_j + u_m·v_j + ηv·ξv_m·zv_j + ηt·ξt_m·zt_j + ηa·ξa_m·za_j

The paper has no λid. Every term is an inner product, so the module only lays out `Factors`.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.data import HeteroData
from torch_geometric.utils import to_dense_batch

from graphrec.device import has_fast_bfloat16
from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY, OUTFIT, Factors
from graphrec.train.examples import Examples, candidate_slots
from graphrec.train.network import Members, Network, weighted_sums, with_nobody
from graphrec.train.tables import IdTable
from graphrec.train.towers import build_towers

_ID_SPREAD = 0.05
_ROWS_ROUNDED = 128  # A product in bfloat16 is compiled for each shape, so few shapes are used.


class Scorer(Network):
    slots: Tensor
    fit_weights: Tensor
    taste_weights: Tensor

    def __init__(self, data: HeteroData, examples: Examples, config: TrainConfig) -> None:
        super().__init__(config, data["item"].num_nodes, _pieces_of_outfits(data))
        self.regularization = config.regularization
        users, items = _learned(data, examples)
        self.towers = nn.ModuleDict(build_towers(data, config))
        self.widths = dict.fromkeys(self.towers, config.dimensions) | {"id": config.factors}

        # A user's row is ξ of each modality, u, b_m. An item's is v, b_j.
        self.user_table = _id_table(users, sum(self.widths.values()) + 1, config)
        self.item_table = _id_table(items, config.factors + 1, config)
        self.slot_logits = nn.Parameter(torch.zeros(OUTFIT + 1, OUTFIT + 1))

        lambdas = torch.tensor([getattr(config, f"lambda_{name}") for name in self.widths])
        etas = torch.tensor([*(getattr(config, f"eta_{name}") for name in self.towers), 1.0])
        widths = torch.tensor(list(self.widths.values()))
        fit_weights = config.mu * lambdas / lambdas.sum().clamp(min=1e-12)
        self.register_buffer("fit_weights", fit_weights.repeat_interleave(widths))
        self.register_buffer("taste_weights", (1 - config.mu) * etas.repeat_interleave(widths))
        self.register_buffer("slots", torch.from_numpy(candidate_slots(data)), persistent=False)

    def forward(self, members: Members) -> tuple[Factors, Tensor]:
        """λreg·‖Θ‖² is left to the optimisers, which add its gradient."""
        config, items = self.config, members.candidates
        tastes, user_bias = self.user_table(members.users).split([len(self.taste_weights), 1], 1)
        ids, biases = self.item_table(items).split([config.factors, 1], 1)
        vectors = self._candidates(members, ids)
        factors = Factors(
            items=with_nobody(vectors),
            item_bias=with_nobody((1 - config.mu) * biases[:, 0]),
            users=with_nobody(self.taste_weights * tastes),
            user_bias=with_nobody((1 - config.mu) * user_bias[:, 0]),
            fit_weights=self.fit_weights,
            slots=with_nobody(self.slots[items]),
            slot_weights=self.slot_logits.exp(),
            set_attention=vectors.new_zeros(len(items) + 1, 0),
            set_values=vectors.new_zeros(len(items) + 1, 0),
        )
        return factors, vectors.new_zeros(())

    def tower_weights(self) -> dict[str, Tensor]:
        return self.towers.state_dict()

    def _candidates(self, members: Members, ids: Tensor) -> Tensor:
        """An outfit is the mean of its pieces, plus its own v."""
        count, pieces = members.items, members.pieces
        items = functional.pad(members.candidates[:count], (0, -count % _ROWS_ROUNDED))
        with torch.autocast(
            items.device.type, torch.bfloat16, self.training and has_fast_bfloat16(items.device)
        ):
            contents = [tower(items)[:count] for tower in self.towers.values()]
        if not len(pieces):
            return torch.cat([*contents, ids], dim=1)
        of_items, of_outfits = ids.split([count, len(pieces)])
        vectors = torch.cat([*contents, of_items], dim=1)
        means = weighted_sums(vectors, pieces, functional.normalize((pieces != NOBODY).float(), 1))
        own = functional.pad(of_outfits, (vectors.shape[1] - ids.shape[1], 0))
        return torch.cat([vectors, means + own])


def _id_table(learned: Tensor, width: int, config: TrainConfig) -> IdTable:
    """Only the id vector starts at random."""
    weight = torch.zeros(len(learned), width)
    weight[:, -config.factors - 1 : -1].normal_(std=_ID_SPREAD)
    return IdTable(weight * learned[:, None], config.id_learning_rate, config.id_regularization)


def _learned(data: HeteroData, examples: Examples) -> tuple[Tensor, Tensor]:
    """Marks the users and candidates in training rows. The others' id vectors stay zero."""
    users = np.isin(np.arange(data["user"].num_nodes), examples.user)
    chosen = np.isin(np.arange(len(candidate_slots(data))), examples.target)
    outfit, piece = data["outfit", "contains", "item"].edge_index.numpy()
    if len(outfits := chosen[data["item"].num_nodes :]):
        chosen[piece[outfits[outfit]]] = True
    return torch.from_numpy(users), torch.from_numpy(chosen)


def _pieces_of_outfits(data: HeteroData) -> Tensor:
    outfit, item = data["outfit", "contains", "item"].edge_index
    if not len(item):
        return item.view(0, 1)
    return to_dense_batch(item, outfit, NOBODY, batch_size=data["outfit"].num_nodes)[0]
