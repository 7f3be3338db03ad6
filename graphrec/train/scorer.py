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
from graphrec.train.network import Network, with_nobody
from graphrec.train.towers import build_towers

_ID_SPREAD = 0.05


class Scorer(Network):
    slots: Tensor
    pieces: Tensor  # [outfits, pieces], padded with NOBODY.
    fit_weights: Tensor
    taste_weights: Tensor
    learned_items: Tensor
    learned_users: Tensor

    def __init__(self, data: HeteroData, examples: Examples, config: TrainConfig) -> None:
        super().__init__(config)
        self.item_count = data["item"].num_nodes
        users, items = _learned(data, examples)
        self.towers = nn.ModuleDict(build_towers(data, config))
        self.widths = dict.fromkeys(self.towers, config.dimensions) | {"id": config.factors}

        # A user's row is ξ of each modality, u, b_m. An item's is v, b_j.
        self.user_table = nn.Embedding(len(users), sum(self.widths.values()) + 1, sparse=True)
        self.item_table = nn.Embedding(len(items), config.factors + 1, sparse=True)
        for table in (self.user_table, self.item_table):
            nn.init.zeros_(table.weight)
            nn.init.normal_(table.weight[:, -config.factors - 1 : -1], std=_ID_SPREAD)
        self.slot_logits = nn.Parameter(torch.zeros(OUTFIT + 1, OUTFIT + 1))

        lambdas = torch.tensor([getattr(config, f"lambda_{name}") for name in self.widths])
        etas = torch.tensor([*(getattr(config, f"eta_{name}") for name in self.towers), 1.0])
        widths = torch.tensor(list(self.widths.values()))
        fit_weights = config.mu * lambdas / lambdas.sum().clamp(min=1e-12)
        self.register_buffer("fit_weights", fit_weights.repeat_interleave(widths))
        self.register_buffer("taste_weights", (1 - config.mu) * etas.repeat_interleave(widths))
        self.register_buffer("slots", torch.from_numpy(candidate_slots(data)))
        self.register_buffer("pieces", _pieces_of_outfits(data))
        self.register_buffer("learned_users", users)
        self.register_buffer("learned_items", items)

    def forward(self, users: Tensor, items: Tensor) -> tuple[Factors, Tensor]:
        """The factors of just these users and sorted candidates, and λreg·‖Θ‖² over them."""
        config = self.config
        user_rows = self.user_table(users) * self.learned_users[users, None]
        vectors, biases, item_norm = self._candidates(items)
        factors = Factors(
            items=with_nobody(vectors),
            item_bias=with_nobody((1 - config.mu) * biases),
            users=with_nobody(self.taste_weights * user_rows[:, :-1]),
            user_bias=with_nobody((1 - config.mu) * user_rows[:, -1]),
            fit_weights=self.fit_weights,
            slots=with_nobody(self.slots[items]),
            slot_weights=self.slot_logits.exp(),
            set_attention=vectors.new_zeros(len(items) + 1, 0),
            set_values=vectors.new_zeros(len(items) + 1, 0),
        )
        shared = sum(parameter.square().sum() for parameter in self.shared_parameters())
        own = user_rows.square().sum() + item_norm
        return factors, config.regularization * shared + config.id_regularization * own

    def tower_weights(self) -> dict[str, Tensor]:
        return self.towers.state_dict()

    def _candidates(self, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Vectors, biases and ‖id rows‖². An outfit is the mean of its pieces, plus its own v."""
        is_outfit = candidates >= self.item_count
        pieces = self.pieces[candidates[is_outfit] - self.item_count]
        # Sorted, so the items come first. An empty place stands for item 0, with no weight.
        needed, places = torch.cat([candidates, pieces.clamp(min=0).flatten()]).unique(
            return_inverse=True
        )
        rows = self.item_table(needed) * self.learned_items[needed, None]
        items = needed[needed < self.item_count]
        for_outfits = (0, 0, 0, len(needed) - len(items))
        with torch.autocast(
            items.device.type, torch.bfloat16, self.training and has_fast_bfloat16(items.device)
        ):
            contents = [functional.pad(tower(items), for_outfits) for tower in self.towers.values()]
        vectors = torch.cat([*contents, rows[:, :-1]], dim=1)
        own, of_pieces = places[: len(candidates)], places[len(candidates) :].view_as(pieces)
        if len(pieces):
            shares = functional.normalize((pieces != NOBODY).float(), p=1)
            means = functional.embedding_bag(
                of_pieces, vectors, per_sample_weights=shares, mode="sum"
            )
            vectors = vectors[own] + functional.pad(means, (0, 0, len(own) - len(means), 0))
        return vectors, rows[own, -1], rows.square().sum()


def _learned(data: HeteroData, examples: Examples) -> tuple[Tensor, Tensor]:
    """Marks the users and candidates in training rows. The others' id vectors count as zero."""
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
