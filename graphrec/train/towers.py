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

_VALUE_DIMENSIONS = 64
_TEXT_HIDDEN = 384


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

    def forward(self, items: Tensor) -> Tensor:
        scaled = self.features[items].sub_(self.centre).div_(self.spread)
        return self.layers(scaled) * self.present[items, None]


class AttributeTower(nn.Module):
    values: Tensor  # [items, kinds]: 0 is missing, n is attribute value n − 1.
    likeness: Tensor

    def __init__(self, data: HeteroData, config: TrainConfig) -> None:
        super().__init__()
        kinds = data["attribute_value"].kind
        item, value = data["item", "has_attribute", "attribute_value"].edge_index
        values = torch.zeros(data["item"].num_nodes, len(KINDS), dtype=torch.long)
        values[item, kinds[value]] = value + 1
        self.register_buffer("values", values, persistent=False)
        self.register_buffer("likeness", attribute_likeness(data), persistent=False)
        self.embeddings = nn.Parameter(torch.randn(len(kinds), _VALUE_DIMENSIONS))
        hidden = max(config.dimensions, 256)
        self.layers = nn.Sequential(
            *(nn.Linear(len(KINDS) * _VALUE_DIMENSIONS, hidden), nn.ReLU()),
            nn.Dropout(config.dropout),
            *(nn.Linear(hidden, hidden), nn.ReLU()),
            nn.Dropout(config.dropout),
            nn.Linear(hidden, config.dimensions),
        )

    def forward(self, items: Tensor) -> Tensor:
        with torch.autocast(items.device.type, enabled=False):  # Sparse products need float32.
            smoothed = nn.functional.pad(self.likeness @ self.embeddings, (0, 0, 1, 0))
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
                *(nn.Dropout(config.dropout), nn.Linear(photos.shape[1], hidden), nn.GELU()),
                *(nn.Dropout(config.dropout), nn.Linear(hidden, size)),
            )
        towers["visual"] = FrozenTower(photos, layers)
    if items.text.any() and (config.lambda_text or config.eta_text):
        norm = nn.LayerNorm(size)
        nn.init.constant_(norm.weight, size**-0.25)  # Inner products start near 1, at any size.
        layers = nn.Sequential(
            *(nn.Linear(items.text.shape[1], _TEXT_HIDDEN), nn.GELU(), nn.Dropout(config.dropout)),
            *(nn.Linear(_TEXT_HIDDEN, size), norm, nn.Dropout(config.dropout)),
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
