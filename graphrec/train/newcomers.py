"""Rows for the items that a model has not seen, from their content."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric.data import HeteroData

from graphrec.model.config import make_config
from graphrec.model.evidence import FACTS
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.newcomers import Newcomers
from graphrec.train.gathering import item_facts, item_groups
from graphrec.train.towers import attribute_vectors, restored_towers

_NEIGHBOURS = 5
_CHECKED = 200
_AGREEING = 0.95  # Known items get what they got in training, unless an encoder has changed.
_AT_ONCE = 1024


@torch.no_grad()
def find_newcomers(model: Model, catalog: HeteroData) -> Newcomers:
    """`catalog` holds the items of today, with their features and attributes."""
    numbers = pd.Index(model.item_ids, dtype=object).get_indexer(catalog["item"].id)
    new, old = np.flatnonzero(numbers == NOBODY), np.flatnonzero(numbers != NOBODY)
    rows = _encoded(model, catalog, new, old, numbers) or _borrowed(
        model, catalog, new, old, numbers
    )
    rows["slots"] = catalog["item"].slot.numpy()[new]
    if model.evidence:
        rows["groups"] = _groups(model.evidence.groups, item_groups(catalog), new, old, numbers)
        rows["facts"] = _facts(model.evidence.facts, catalog, new, old)
    return Newcomers([catalog["item"].id[place] for place in new], rows)


def _encoded(
    model: Model, catalog: HeteroData, new: np.ndarray, old: np.ndarray, numbers: np.ndarray
) -> dict[str, np.ndarray] | None:
    """By the model's own towers, if it has any and they still fit the features."""
    if not model.towers:
        return None
    config = make_config("default", model.card.config)
    towers = restored_towers(catalog, config, model.towers, model.value_ids)
    if not towers:
        return None
    vectors = np.zeros((len(new), model.factors.items.shape[1]), np.float32)
    checked = old[:: len(old) // _CHECKED + 1]
    for name, tower in towers.items():
        block = model.card.blocks[name]
        learned = torch.from_numpy(model.factors.items[numbers[checked], block])
        agreement = functional.cosine_similarity(tower(torch.from_numpy(checked)), learned)
        if name != "attribute" and agreement[agreement != 0].median() < _AGREEING:
            return None
        vectors[:, block] = torch.cat(
            [tower(part) for part in torch.from_numpy(new).split(_AT_ONCE)]
        )
    return {"items": vectors}


def _borrowed(
    model: Model, catalog: HeteroData, new: np.ndarray, old: np.ndarray, numbers: np.ndarray
) -> dict[str, np.ndarray]:
    """The mean of the known items that are most alike, in the same slot where there are any."""
    items = catalog["item"]
    modalities = (items.photo, items.palette, items.text, attribute_vectors(catalog))
    content = torch.cat([_centred(features) for features in modalities], dim=1)
    described = content[new].any(1).numpy()
    if not (len(old) and described.any()):
        return {}
    nearest = torch.cat(
        [
            (content[part] @ content[old].T + 10 * (items.slot[part, None] == items.slot[old]))
            .topk(min(_NEIGHBOURS, len(old)))
            .indices
            for part in torch.from_numpy(new).split(_AT_ONCE)
        ]
    )
    tables = {n: getattr(model.factors, n) for n in ("items", "set_attention", "set_values")}
    lenders = np.where(described[:, None], numbers[old][nearest.numpy()], NOBODY)
    return {name: table[lenders].mean(1) for name, table in tables.items()}


def _centred(features: Tensor) -> Tensor:
    present = features.any(1, keepdim=True)
    centre = features.sum(0) / present.sum().clamp(min=1)
    return functional.normalize((features - centre) * present)


def _groups(
    learned: np.ndarray, today: np.ndarray, new: np.ndarray, old: np.ndarray, numbers: np.ndarray
) -> np.ndarray:
    """Groups are numbered anew in each export. A known member tells a group's old number."""
    groups = np.empty((len(new), today.shape[1]), np.int32)
    for column, (then, now) in enumerate(zip(learned.T, today.T, strict=True)):
        was = np.full(now.max(initial=0) + 2, NOBODY)
        was[now[old]] = then[numbers[old]]
        was[NOBODY] = NOBODY
        groups[:, column] = was[now[new]]
    return groups


def _facts(
    learned: np.ndarray, catalog: HeteroData, new: np.ndarray, old: np.ndarray
) -> np.ndarray:
    facts = learned[[NOBODY] * len(new)]
    for name, column in item_facts(catalog, old).items():
        facts[:, FACTS.index(name)] = column[new]
    return facts
