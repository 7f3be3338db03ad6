"""The graph branch: vectors for users and candidates from their place in the graph.

By default, id vectors spread over the links as in LightGCN and are compared by cosine.
With `grcn`, they come from the extended GRCN instead.
"""

import scipy.sparse as sparse
import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from graphrec.model.config import TrainConfig
from graphrec.model.evidence import balanced
from graphrec.model.factors import OUTFIT, Factors
from graphrec.train.examples import Examples, candidate_slots
from graphrec.train.gathering import history_matrix, together_matrix
from graphrec.train.grcn import Grcn, SetCompatibility
from graphrec.train.links import Links
from graphrec.train.network import Members, Network, with_nobody


class Propagation(nn.Module):
    """Over users' choices, items worn together, and outfits' pieces."""

    def __init__(
        self, data: HeteroData, examples: Examples, config: TrainConfig, device: torch.device
    ) -> None:
        super().__init__()
        history, together = history_matrix(data, examples), together_matrix(data, examples)
        graph = sparse.block_array([[None, history], [history.T, together]]).tocsr()
        self.links, self.sizes, self.config = Links(balanced(graph), device), history.shape, config
        self.ids = nn.Parameter(0.1 * torch.randn(sum(self.sizes), config.factors))
        self.width = config.factors

    def refresh(self) -> None:
        """Its links never change."""

    def forward(self, users: Tensor, candidates: Tensor) -> tuple[Tensor, ...]:
        # A node's own id vector is left out of the sum: it would only learn the node by heart.
        total = self.links(self.ids)
        for _ in range(self.config.graph_layers - 1):
            total = self.links(total.add_(self.ids))
        chosen = total.index_select(0, torch.cat([users, candidates + self.sizes[0]]))
        scaled = chosen * (self.config.temperature * chosen.square().sum(1, True) + 1e-24).rsqrt()
        return scaled.split([len(users), len(candidates)])


class GraphBranch(Network):
    slots: Tensor

    def __init__(
        self, data: HeteroData, examples: Examples, config: TrainConfig, device: torch.device
    ) -> None:
        no_pieces = torch.empty(data["outfit"].num_nodes, 0, dtype=torch.long)
        super().__init__(config, data["item"].num_nodes, no_pieces)
        self.nodes = (Grcn if config.grcn else Propagation)(data, examples, config, device)
        self.sets = SetCompatibility(data, config) if config.grcn else None
        self.widths = {"graph": self.nodes.width}
        self.register_buffer("slots", torch.from_numpy(candidate_slots(data)), persistent=False)

    def start_epoch(self) -> None:
        self.nodes.refresh()

    def forward(self, members: Members) -> tuple[Factors, Tensor]:
        users, candidates = members.users, members.candidates
        askers, vectors = map(with_nobody, self.nodes(users, candidates))
        attention, values = (
            map(with_nobody, self.sets(candidates)) if self.sets else [vectors[:, :0]] * 2
        )
        factors = Factors(
            items=vectors,
            item_bias=vectors.new_zeros(len(vectors)),
            users=askers,
            user_bias=askers.new_zeros(len(askers)),
            # GRCN judges fit by its set compatibility alone.
            fit_weights=vectors.new_full(vectors.shape[1:], 0.0 if self.sets else 1.0),
            slots=with_nobody(self.slots[candidates]),
            slot_weights=vectors.new_ones(OUTFIT + 1, OUTFIT + 1),
            set_attention=attention,
            set_values=values,
        )
        # Unit vectors cannot grow, so only GRCN's need holding back.
        norm = (
            askers.square().sum() + vectors.square().sum() if self.sets else vectors.new_zeros(())
        )
        return factors, self.config.id_regularization * norm
