"""The trained encoders: each takes the numbers of items [n] to their z [n, dimensions].

An item that lacks a tower's input gets zeros, so that modality drops out of its scores.
"""

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData

from graphrec.domain import KINDS
from graphrec.model.config import TrainConfig
from graphrec.model.evidence import counts
from graphrec.train.links import Links

_VALUE_DIMENSIONS = 64
_TEXT_HIDDEN = 384


class Dropout(nn.Module):
    """Eight decisions from each random number: on a CPU, torch's costs more than the layers."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.dropped = round(256 * share)  # Of a byte's values.

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.dropped):
            return x
        numbers = x.new_empty(x.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        noise = numbers.view(torch.uint8)[: x.numel()].view(x.shape)
        kept = noise.clamp_(self.dropped - 1, self.dropped).sub_(self.dropped - 1)
        return x * kept.to(x.dtype).mul_(256 / (256 - self.dropped))


class FrozenTower(nn.Module):
    """Trained layers over frozen features."""

    features: Tensor
    present: Tensor
    centre: Tensor
    spread: Tensor

    def __init__(self, features: Tensor, layers: nn.Module) -> None:
        super().__init__()
        present = features.ne(0).any(1)
        # Encoders differ widely in offset and scale; the layers should not have to.
        spread, centre = torch.std_mean(features[present], dim=0, correction=0)
        self.register_buffer("centre", centre)
        self.register_buffer("spread", spread + 0.1 * spread.mean() + 1e-6)
        self.register_buffer("features", features, persistent=False)
        self.register_buffer("present", present, persistent=False)
        self.layers = layers
        self._reduced: Tensor | None = None

    def forward(self, items: Tensor) -> Tensor:
        if torch.is_autocast_enabled(items.device.type):
            if self._reduced is None:
                self._reduced = self._scaled(self.features.clone()).bfloat16()
            scaled = self._reduced.index_select(0, items)
        else:
            scaled = self._scaled(self.features.index_select(0, items))
        return self.layers(scaled) * self.present[items, None]

    def _scaled(self, features: Tensor) -> Tensor:
        return features.sub_(self.centre).div_(self.spread)


class AttributeTower(nn.Module):
    values: Tensor  # [items, kinds]: 0 is missing, n is attribute value n − 1.

    def __init__(self, data: HeteroData, config: TrainConfig) -> None:
        super().__init__()
        kinds = data["attribute_value"].kind
        item, value = data["item", "has_attribute", "attribute_value"].edge_index
        values = torch.zeros(data["item"].num_nodes, len(KINDS), dtype=torch.long)
        values[item, kinds[value]] = value + 1
        self.register_buffer("values", values, persistent=False)
        likeness = attribute_likeness(data)
        rows, columns = likeness.indices().numpy()
        self.likeness = Links(counts(rows, columns, (len(kinds),) * 2, likeness.values().numpy()))
        self.embeddings = nn.Parameter(torch.randn(len(kinds), _VALUE_DIMENSIONS))
        hidden = max(config.dimensions, 256)
        self.layers = nn.Sequential(
            *(nn.Linear(len(KINDS) * _VALUE_DIMENSIONS, hidden), nn.ReLU()),
            Dropout(config.dropout),
            *(nn.Linear(hidden, hidden), nn.ReLU()),
            Dropout(config.dropout),
            nn.Linear(hidden, config.dimensions),
        )

    def forward(self, items: Tensor) -> Tensor:
        smoothed = nn.functional.pad(self.likeness(self.embeddings), (0, 0, 1, 0))
        values = self.values[items]
        embedded = nn.functional.embedding(values, smoothed)
        return self.layers(embedded.flatten(1)) * values.any(1, keepdim=True)


def build_towers(data: HeteroData, config: TrainConfig) -> dict[str, nn.Module]:
    """A tower for each modality that some item has and that the config gives a weight."""
    items, size = data["item"], config.dimensions
    photos = torch.cat([items.photo, items.palette], dim=1)
    towers: dict[str, nn.Module] = {}
    if photos.any() and (config.lambda_visual or config.eta_visual):
        layers = nn.Sequential(nn.Linear(photos.shape[1], size), nn.Sigmoid())
        if hidden := config.visual_hidden:
            layers = nn.Sequential(
                *(Dropout(config.dropout), nn.Linear(photos.shape[1], hidden), nn.GELU()),
                *(Dropout(config.dropout), nn.Linear(hidden, size)),
            )
        towers["visual"] = FrozenTower(photos, layers)
    if items.text.any() and (config.lambda_text or config.eta_text):
        norm = nn.LayerNorm(size)
        nn.init.constant_(norm.weight, size**-0.25)  # Inner products start near 1, at any size.
        layers = nn.Sequential(
            *(nn.Linear(items.text.shape[1], _TEXT_HIDDEN), nn.GELU(), Dropout(config.dropout)),
            *(nn.Linear(_TEXT_HIDDEN, size), norm, Dropout(config.dropout)),
        )
        towers["text"] = FrozenTower(items.text, layers)
    has_attributes = data["item", "has_attribute", "attribute_value"].num_edges > 0
    if has_attributes and (config.lambda_attribute or config.eta_attribute):
        towers["attribute"] = AttributeTower(data, config)
    return towers


def restored_towers(
    data: HeteroData, config: TrainConfig, weights: dict[str, np.ndarray], value_ids: list[str]
) -> dict[str, nn.Module] | None:
    """Trained towers over today's items; None if their features have another width now."""
    state = {name: torch.from_numpy(weight) for name, weight in weights.items()}
    towers = build_towers(data, config)
    towers = {n: tower for n, tower in towers.items() if any(key.startswith(n) for key in state)}
    if "attribute" in towers:
        # A value that is new stands for the known ones that are like it.
        places = torch.tensor(pd.Index(value_ids).get_indexer(data["attribute_value"].id))
        known = (places >= 0).float()[:, None]
        embeddings, likeness = (
            state["attribute.embeddings"][places] * known,
            attribute_likeness(data),
        )
        guessed = likeness @ embeddings / (likeness @ known).clamp(min=1e-6)
        state["attribute.embeddings"] = torch.where(known > 0, embeddings, guessed)
    try:
        nn.ModuleDict(towers).eval().load_state_dict(state, strict=False)
    except RuntimeError:
        return None
    return towers


def attribute_vectors(data: HeteroData) -> Tensor:
    """[items, values]: each item's values, and those like them."""
    item, value = data["item", "has_attribute", "attribute_value"].edge_index
    likeness = attribute_likeness(data).to_dense()
    return torch.zeros(data["item"].num_nodes, len(likeness)).index_add(0, item, likeness[value])


def attribute_likeness(data: HeteroData) -> Tensor:
    """Sparse [values, values]: each row weighs a value and those like it, and sums to 1."""
    count = data["attribute_value"].num_nodes
    similar = data["attribute_value", "similar_to", "attribute_value"]
    pairs = torch.cat([similar.edge_index, torch.arange(count).expand(2, -1)], dim=1)
    scores = torch.cat([similar.score, torch.ones(count)])
    totals = torch.zeros(count).index_add(0, pairs[0], scores)
    shares = scores / totals[pairs[0]]
    return torch.sparse_coo_tensor(pairs, shares, (count, count), check_invariants=True).coalesce()
