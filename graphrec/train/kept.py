"""The state at the end of a fresh training, by id, and how far today's data is from it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from torch_geometric.data import HeteroData

from graphrec.errors import InputError
from graphrec.model.factors import NOBODY
from graphrec.model.storage import flattened, nested
from graphrec.tensorfile import TensorFormat
from graphrec.train.blend import Part
from graphrec.train.examples import Examples, candidate_slots
from graphrec.train.trainer import State

_FORMAT = TensorFormat("training-state", version=1)

# The weights that have a row for each id, by the start of their names.
_ROWS_OF = {
    "user_table.": "users",
    "item_table.": "candidates",
    "nodes.ids": "nodes",
    "towers.attribute.embeddings": "values",
}


@dataclass(frozen=True)
class Kept:
    trained_at: str  # Of its model, which this tells from another of the same version.
    states: dict[str, State]  # By network.
    ids: dict[str, np.ndarray]  # Hashed, in the order of the weights' rows.
    rows: np.ndarray  # [n]: a hash of each row that was learned.
    row_users: np.ndarray  # [n]
    contents: np.ndarray  # [items]: a number that changes with the item's content.

    @classmethod
    def of(cls, data: HeteroData, examples: Examples, parts: list[Part], at: str) -> "Kept":
        ids = hashed_ids(data)
        states = {part.name: part.state for part in parts}
        return cls(at, states, ids, row_hashes(ids, examples), examples.user, _contents(data, ids))

    def save(self, path: Path) -> None:
        entries = flattened("", {k: v for k, v in vars(self).items() if k != "states"})
        for name, state in self.states.items():
            entries |= flattened(f"states:{name}", state)
        _FORMAT.save(path, entries)

    @classmethod
    def load(cls, path: Path) -> "Kept | None":
        with suppress(InputError, TypeError):
            return cls(**nested(_FORMAT.load(path)))
        return None

    def has_lost_a_user(self, rows: np.ndarray) -> bool:
        """Whether none of some user's rows are among these, as after an erasure."""
        remaining = self.row_users[among(self.rows, rows)]
        return not np.isin(self.row_users, np.append(remaining, NOBODY)).all()

    def changed_items(self, data: HeteroData, ids: dict[str, np.ndarray]) -> float:
        """The share of the items that are new, or have other content."""
        places = _places(self.ids["items"], ids["items"])
        same = np.isclose(self.contents[places], _contents(data, ids), atol=1e-3) & (places >= 0)
        return float(1 - same.mean())

    def carried(self, network: str, start: State, ids: dict[str, np.ndarray]) -> State | None:
        """The kept state in today's rows, or None if the network has another shape now."""
        kept = self.states[network]
        if kept.keys() != start.keys():
            return None
        places = {kind: _places(self.ids[kind], ids[kind]) for kind in _ROWS_OF.values()}
        state = dict(kept)
        for name, fresh in start.items():
            kind = next((kind for first, kind in _ROWS_OF.items() if name.startswith(first)), None)
            if fresh.ndim > 1 and fresh.shape[1:] != kept[name].shape[1:]:
                return None
            if kind and fresh.ndim > 1:
                known, state[name] = places[kind] >= 0, fresh
                fresh[known] = kept[name][places[kind][known]]
        return state


def hashed_ids(data: HeteroData) -> dict[str, np.ndarray]:
    def hashed(kind: str) -> np.ndarray:
        named = np.array([f"{kind} {name}" for name in data[kind].id], dtype=object)
        return pd.util.hash_array(named, categorize=False)

    users, items = hashed("user"), hashed("item")
    candidates = np.concatenate([items, hashed("outfit")])[: len(candidate_slots(data))]
    no_user, no_candidate = np.array([[0], [1]], np.uint64)
    return {
        "users": users,
        "items": items,
        "candidates": candidates,
        "nodes": np.concatenate([users, no_user, candidates, no_candidate]),
        "values": hashed("attribute_value"),
    }


def row_hashes(ids: dict[str, np.ndarray], examples: Examples) -> np.ndarray:
    """[n]: equal for rows of the same user, given items and target."""
    users, candidates = (np.append(ids[kind], np.uint64(0)) for kind in ("users", "candidates"))
    asked = users[examples.user] + candidates[examples.context].sum(1)
    return pd.util.hash_array(asked) + candidates[examples.target]


def among(hashes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return pd.Index(hashes).isin(others)


def _places(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    return pd.Index(old).get_indexer(new)


def _contents(data: HeteroData, ids: dict[str, np.ndarray]) -> np.ndarray:
    items = data["item"]
    item, value = data["item", "has_attribute", "attribute_value"].edge_index.numpy()
    marks = items.slot.numpy().astype(float)
    marks += np.bincount(item, ids["values"][value] / 2**64, items.num_nodes)
    for features in (items.photo, items.palette, items.text):
        marks += features.numpy() @ np.sin(np.arange(features.shape[1], dtype=np.float32))
    return marks
