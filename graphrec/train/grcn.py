"""The extended GRCN of Xi Lu (2025). The numbers in the comments are those of docs/models.md."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.data import HeteroData
from torch_geometric.utils import softmax

from graphrec.model.config import TrainConfig
from graphrec.model.evidence import Matrix, counts, shares
from graphrec.train.examples import Examples, candidate_slots
from graphrec.train.gathering import history_matrix, seen_pieces
from graphrec.train.links import Links, nearest_neighbours
from graphrec.train.towers import FrozenTower

_MESSAGE_STEPS = 2
_ROUTING_ROUNDS = 3
_NEIGHBOURS = 10
_SET_VIEWS = 8

Step = Callable[[Tensor], Tensor]


class ItemInputs(nn.ModuleList):
    """Item vectors for each modality. With neither photos nor text, learned ids stand in."""

    def __init__(self, data: HeteroData, width: int) -> None:
        items = data["item"]
        present = [features for features in (items.photo, items.text) if features.any()]
        towers = [FrozenTower(f, nn.Linear(f.shape[1], width)) for f in present]
        super().__init__(towers or [nn.Embedding(items.num_nodes, width)])
        for weight in self.parameters():
            nn.init.normal_(weight, std=0.1 / weight.shape[-1] ** 0.5 if towers else 0.1)


class Channel(nn.Module):
    """One modality's vectors: messages between outfits and items, then the layer before routing."""

    def __init__(self, users: int, width: int) -> None:
        super().__init__()
        self.users = nn.Parameter(0.1 * torch.randn(users, width))
        self.steps = nn.ModuleList(nn.Linear(width, width) for _ in range(_MESSAGE_STEPS))
        self.projection = nn.Linear((_MESSAGE_STEPS + 1) * width, width)
        self.refinement = nn.Linear(width, width)

    def forward(self, start: Tensor, messages: Step) -> tuple[Tensor, Tensor]:
        """Items and outfits [nodes, width], to the vectors of part 2 and the ō of part 3."""
        states = [start]
        for step in self.steps:
            states.append(functional.leaky_relu(step(states[-1] + messages(states[-1]))))
        passed = self.projection(torch.cat(states, dim=1))
        return passed, functional.leaky_relu(self.refinement(start))


class Grcn(nn.Module):
    def __init__(
        self, data: HeteroData, examples: Examples, config: TrainConfig, device: torch.device
    ) -> None:
        super().__init__()
        self.config, self.device = config, device
        self.item_count, outfits = data["item"].num_nodes, data["outfit"].num_nodes
        self.history = history_matrix(data, examples)[:-1, :-1].tocoo()
        self.sizes = users, candidates = self.history.shape
        self.inputs = ItemInputs(data, config.factors)
        self.channels = [Channel(users, config.factors) for _ in self.inputs]
        self.registered = nn.ModuleList(self.channels)
        self.ids = nn.Parameter(0.1 * torch.randn(users + candidates, config.factors))
        self.rho = nn.Parameter(torch.ones(len(self.channels), users + candidates, 1))
        self.width = (len(self.channels) + 1) * config.factors

        outfit, item = seen_pieces(data, examples)
        self.pieces = Links(counts(outfit, item, (outfits, self.item_count)), device)
        self.messages = Links(_outfit_item_graph(data, outfit, item, config), device)
        self.like_outfits: list[Links] = []
        self.like_users: Links | None = None
        self.routes: list[Links] = []
        self.pruned: list[Links] = []

    def forward(self, askers: Tensor, asked: Tensor) -> tuple[Tensor, Tensor]:
        users, candidates = self.sizes
        fused = []
        for n, channel in enumerate(self.channels):
            passed, refined = (part[:candidates] for part in channel(self._start(n), self.messages))
            user = channel.users + self.routes[n](refined)
            candidate = refined + functional.normalize(passed)  # 4: fusion.
            if self.like_users:
                user = user + functional.normalize(self.like_users(user))
            if self.like_outfits:
                alike = functional.normalize(self.like_outfits[n](refined[self.item_count :]))
                candidate = candidate + functional.pad(alike, (0, 0, self.item_count, 0))
            fused.append(torch.cat([user, candidate]))
        ids: list[Any] = [self.ids]
        for _ in range(self.config.graph_layers):  # 3: ids spread over the soft-pruned edges.
            ids.append(
                sum(rho * links(ids[-1]) for rho, links in zip(self.rho, self.pruned, strict=True))
            )
        nodes = torch.cat([*fused, sum(ids[1:], ids[0])], dim=1)
        return functional.embedding(askers, nodes), functional.embedding(asked + users, nodes)

    @torch.no_grad()
    def refresh(self) -> None:
        """Work out the edges' weights, which then stay fixed for an epoch."""
        users, candidates = self.sizes
        user, chosen = (torch.as_tensor(e, device=self.device).long() for e in self.history.coords)
        # Each edge in both directions, with candidates numbered after the users.
        receivers, senders = torch.cat([user, chosen + users]), torch.cat([chosen + users, user])
        self.routes, affinities, routed = [], [], []
        for n, channel in enumerate(self.channels):
            ends = channel(self._start(n), self.messages)[1][chosen]
            state, route = channel.users.data, ends.new_zeros(len(user))
            for _ in range(_ROUTING_ROUNDS):  # 3: u ← u + Σ softmax(ō·u)·ō
                weights = self._attend((state[user] * ends).sum(1), user)
                state, route = state.index_add(0, user, weights[:, None] * ends), route + weights
            self.routes.append(self._links(user, chosen, route, self.sizes))
            affinities.append(self._attend((state[user] * ends).sum(1).repeat(2), receivers))
            routed.append(state)
        # 3: an edge's weight is the largest ρ·affinity, so each edge belongs to one modality.
        strongest = (self.rho[:, receivers, 0] * torch.stack(affinities)).argmax(0)
        self.pruned = [
            self._links(receivers[own], senders[own], weights[own], (users + candidates,) * 2)
            for weights, own in ((a, strongest == n) for n, a in enumerate(affinities))
        ]
        if self.config.same_level_edges:  # 1
            if users:
                self.like_users = nearest_neighbours(torch.cat(routed, dim=1), _NEIGHBOURS)
            if candidates > self.item_count and not self.like_outfits:
                starts = (self._start(n)[self.item_count :] for n in range(len(self.channels)))
                self.like_outfits = [nearest_neighbours(start, _NEIGHBOURS) for start in starts]

    def _start(self, modality: int) -> Tensor:
        """Items, then outfits as the sums of theirs."""
        items = self.inputs[modality](torch.arange(self.item_count, device=self.device))
        return torch.cat([items, self.pieces(items)])

    def _attend(self, logits: Tensor, receivers: Tensor) -> Tensor:
        return softmax(logits * self.config.attention, receivers) if len(logits) else logits

    def _links(
        self, rows: Tensor, columns: Tensor, weights: Tensor, shape: tuple[int, ...]
    ) -> Links:
        row, column, weight = (part.cpu().numpy() for part in (rows, columns, weights))
        return Links(counts(row, column, (shape[0], shape[1]), weight), self.device)


class SetCompatibility(nn.Module):
    """5: A = softmax over items of W1·LeakyReLU(W2·X), and B = LeakyReLU(W3·LeakyReLU(W4·X))."""

    def __init__(self, data: HeteroData, config: TrainConfig) -> None:
        super().__init__()
        self.inputs, self.attention = ItemInputs(data, config.factors), config.attention
        self.last_item = data["item"].num_nodes - 1
        self.weights = nn.Parameter(torch.full((len(self.inputs),), 10.0))  # Inputs start small.
        self.a, self.b = (
            nn.Sequential(
                nn.Linear(len(self.inputs) * config.factors, 4 * config.factors),
                nn.LeakyReLU(),
                nn.Linear(4 * config.factors, _SET_VIEWS),
            )
            for _ in range(2)
        )

    def forward(self, candidates: Tensor) -> tuple[Tensor, Tensor]:
        """Each candidate's column of exp(A) and of B. An outfit is in no set, and has zeros."""
        items = candidates.clamp(max=self.last_item)
        x = torch.cat(
            [w * vectors(items) for w, vectors in zip(self.weights, self.inputs, strict=True)],
            dim=1,
        )
        attention = (self.a(x) * self.attention).clamp(-15, 15).exp()
        return attention * (candidates <= self.last_item)[:, None], functional.leaky_relu(self.b(x))


def _outfit_item_graph(
    data: HeteroData, outfit: np.ndarray, item: np.ndarray, config: TrainConfig
) -> Matrix:
    """2: an item weighs its category's frequency, over the sum for the outfit's other pieces."""
    items, outfits = data["item"].num_nodes, data["outfit"].num_nodes
    weights = np.ones(len(item))
    if config.category_weights:
        categories = (
            data["category"].num_nodes + candidate_slots(data)[:items]
        )  # Failing one, slot.
        member, category = data["item", "in_category", "category"].edge_index.numpy()
        categories[member] = category
        frequency = np.bincount(categories[item])[categories[item]]
        others = np.bincount(outfit, frequency)[outfit] - frequency
        weights = np.where(others > 0, frequency / np.maximum(others, 1), 1)
    shape = (items + outfits, items + outfits)
    upward = counts(outfit + items, item, shape, weights)
    # An item takes the weighted mean of its outfits, since a basic may be in thousands.
    return upward * config.upward_messages + shares(upward.T.tocsr()) * config.downward_messages
