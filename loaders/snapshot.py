"""A `HeteroData` in one file, so that training needs no database."""

from pathlib import Path

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphrec.tensorfile import TensorFormat

SNAPSHOT = TensorFormat("snapshot", version=1)


def save_snapshot(data: HeteroData, path: Path) -> None:
    stores = [((name,), store) for name, store in data.node_items()] + data.edge_items()
    SNAPSHOT.save(
        path,
        {
            "/".join((*key, name)): value.numpy() if torch.is_tensor(value) else value
            for key, store in stores
            for name, value in store.items()
        },
    )


def load_snapshot(path: Path) -> HeteroData:
    data = HeteroData()
    for entry, value in sorted(SNAPSHOT.load(path).items()):
        *key, name = entry.split("/")
        store = data[key[0] if len(key) == 1 else tuple(key)]
        store[name] = torch.from_numpy(value) if isinstance(value, np.ndarray) else value
    return data
