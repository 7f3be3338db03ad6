"""The tri-modal scorer of LLM-PAI-BPR, for user m, given item i and candidate j.

    p(m, i, j) = μ·s(i, j) + (1 − μ)·c(m, j)
    s(i, j)    = λv·zv_i·zv_j + λt·zt_i·zt_j + λa·za_i·za_j + λid·v_i·v_j
    c(m, j)    = b_m + b_j + u_m·v_j + ηv·ξv_m·zv_j + ηt·ξt_m·zt_j + ηa·ξa_m·za_j

The paper has no λid. Every term is an inner product, so the module only lays out `Factors`.
"""

import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from graphrec.domain import SLOTS
from graphrec.model.config import TrainConfig
from graphrec.model.factors import Factors
from graphrec.train.towers import build_towers

_ID_SPREAD = 0.05


class Scorer(nn.Module):
    slots: Tensor
    fit_weights: Tensor
    taste_weights: Tensor
    learned_items: Tensor
    learned_users: Tensor

    def __init__(self, data: HeteroData, config: TrainConfig, users: Tensor, items: Tensor) -> None:
        """`users` and `items` mark those in training rows. The others' id vectors count as zero."""
        super().__init__()
        self.config = config
        self.towers = nn.ModuleDict(build_towers(data, config))
        self.widths = dict.fromkeys(self.towers, config.dimensions) | {"id": config.factors}

        # A user's row is ξ of each modality, u, b_m. An item's is v, b_j.
        self.user_table = nn.Embedding(len(users), sum(self.widths.values()) + 1, sparse=True)
        self.item_table = nn.Embedding(len(items), config.factors + 1, sparse=True)
        for table in (self.user_table, self.item_table):
            nn.init.zeros_(table.weight)
            nn.init.normal_(table.weight[:, -config.factors - 1 : -1], std=_ID_SPREAD)
        self.slot_logits = nn.Parameter(torch.zeros(len(SLOTS), len(SLOTS)))

        lambdas = torch.tensor([getattr(config, f"lambda_{name}") for name in self.widths])
        etas = torch.tensor([*(getattr(config, f"eta_{name}") for name in self.towers), 1.0])
        widths = torch.tensor(list(self.widths.values()))
        fit_weights = config.mu * lambdas / lambdas.sum().clamp(min=1e-12)
        self.register_buffer("fit_weights", fit_weights.repeat_interleave(widths))
        self.register_buffer("taste_weights", (1 - config.mu) * etas.repeat_interleave(widths))
        self.register_buffer("slots", data["item"].slot)
        self.register_buffer("learned_users", users)
        self.register_buffer("learned_items", items)

    def forward(self, users: Tensor, items: Tensor) -> tuple[Factors, Tensor]:
        """The factors of just these users and items, and λreg·‖Θ‖² over what they involve."""
        config = self.config
        user_rows = self.user_table(users) * self.learned_users[users, None]
        item_rows = self.item_table(items) * self.learned_items[items, None]
        id_vectors = item_rows[:, :-1]
        if self.training and config.id_dropout:
            id_vectors = id_vectors * (torch.rand_like(id_vectors[:, :1]) >= config.id_dropout)
        vectors = torch.cat([*(tower(items) for tower in self.towers.values()), id_vectors], dim=1)
        factors = Factors(
            items=_with_nobody(vectors),
            item_bias=_with_nobody((1 - config.mu) * item_rows[:, -1]),
            users=_with_nobody(self.taste_weights * user_rows[:, :-1]),
            user_bias=_with_nobody((1 - config.mu) * user_rows[:, -1]),
            fit_weights=self.fit_weights,
            slots=_with_nobody(self.slots[items]),
            slot_weights=self.slot_logits.exp(),
        )
        shared = sum(parameter.square().sum() for parameter in self.shared_parameters())
        own = user_rows.square().sum() + item_rows.square().sum()
        return factors, config.regularization * shared + config.id_regularization * own

    def shared_parameters(self) -> list[nn.Parameter]:
        return [*self.towers.parameters(), self.slot_logits]

    def table_parameters(self) -> list[Tensor]:
        """Those with a row per user or item, and so with sparse gradients."""
        return [self.user_table.weight, self.item_table.weight]

    @torch.no_grad()
    def all_factors(self) -> Factors:
        self.eval()
        users, items = (
            torch.arange(len(marks), device=marks.device)
            for marks in (self.learned_users, self.learned_items)
        )
        return self(users, items)[0]


def _with_nobody(table: Tensor) -> Tensor:
    return torch.cat([table, table.new_zeros(1, *table.shape[1:])])
