"""For a catalogue with no history: pieces go together as far as their style and color agree."""

import numpy as np
import torch
from torch.nn import functional
from torch_geometric.data import HeteroData

from graphrec.model.factors import Factors
from graphrec.train.blend import Part
from graphrec.train.network import with_nobody
from graphrec.train.towers import attribute_vectors

_WIDTH = 64


def likeness_part(data: HeteroData) -> Part:
    items = data["item"]
    modalities = {
        "visual": items.palette,
        "text": items.text,
        "attribute": attribute_vectors(data),
    }
    blocks = {name: _styles(f, items.slot) for name, f in modalities.items() if f.any()}
    vectors = with_nobody(torch.cat([items.text[:, :0], *blocks.values()], dim=1)).numpy()
    users = np.zeros((data["user"].num_nodes + 1, vectors.shape[1]), np.float32)
    factors = Factors.plain(vectors, users, with_nobody(items.slot).numpy(), fit=1)
    return Part("likeness", factors, {name: block.shape[1] for name, block in blocks.items()}, 0)


def _styles(features: torch.Tensor, slots: torch.Tensor) -> torch.Tensor:
    """Unit vectors of how each item differs from its slot's usual one, which is not style."""
    present = features.any(1)
    styles = torch.zeros_like(features)
    for slot in slots.unique():
        rows = present & (slots == slot)
        styles[rows] = features[rows] - features[rows if rows.sum() > 1 else present].mean(0)
    axes = torch.linalg.eigh(styles.T @ styles).eigenvectors[:, -_WIDTH:]
    return functional.normalize(styles @ axes)
