"""A `HeteroData` in one file, so that training needs no database."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphrec.errors import InputError
from graphrec.tensorfile import TensorFormat

SNAPSHOT = TensorFormat("snapshot", version=1)
_UNLEARNED = frozenset(("variant", "available", "goes_with"))


def save_snapshot(data: HeteroData, path: Path) -> None:
    entries = _entries(data)
    SNAPSHOT.save(path, entries | {"checksum": _checksum(entries)})


def fingerprint(data: HeteroData) -> int:
    """Changes with whatever a model learns from, and not with stock or pairings."""
    entries = _entries(data).items()
    return _checksum({k: v for k, v in entries if _UNLEARNED.isdisjoint(k.split("/"))})


def load_snapshot(path: Path) -> HeteroData:
    entries = SNAPSHOT.load(path)
    checksum = entries.pop("checksum", None)
    if "item/id" not in entries or checksum not in (None, _checksum(entries)):
        raise InputError(f"{path} is damaged. Copy or export it again.")
    data = HeteroData()
    for entry, value in sorted(entries.items()):
        *key, name = entry.split("/")
        store = data[key[0] if len(key) == 1 else tuple(key)]
        store[name] = torch.from_numpy(value) if isinstance(value, np.ndarray) else value
    return data


def _entries(data: HeteroData) -> dict[str, Any]:
    stores = [((name,), store) for name, store in data.node_items()] + data.edge_items()
    return {
        "/".join((*key, name)): value.numpy() if torch.is_tensor(value) else value
        for key, store in stores
        for name, value in store.items()
    }


def _checksum(entries: dict[str, Any]) -> int:
    """Snapshots travel between machines, and safetensors notices only a wrong length."""
    checksum = 0
    for name, value in sorted(entries.items()):
        is_array = isinstance(value, np.ndarray)
        content = np.ascontiguousarray(value).data if is_array else json.dumps(value).encode()
        checksum = zlib.crc32(content, zlib.crc32(name.encode(), checksum))
    return checksum
