"""Small graphs for the tests of training, made as a snapshot holds them."""

import numpy as np
import pandas as pd
import torch
from torch_geometric.data import HeteroData

from graphrec.domain import EVENTS, SLOTS
from graphrec.model.config import make_config
from graphrec.train.fit import fit

QUICK = {"dimensions": 8, "factors": 8, "visual_hidden": 16, "epochs": 4, "negatives": 16}
QUICK |= {"graph_steps": 4}


def make_graph(slots, outfits=(), events=(), users=0, photo=None, text=None, values=()):
    """`outfits` are (creator or None, items); `events` are (user, relation, kind, target, day).

    `values` are (item, attribute value); values 0 and 1 are like colors, and 2 is a pattern.
    """
    data, count = HeteroData(), len(slots)
    sizes = {"item": count, "user": users, "outfit": len(outfits), "attribute_value": 3}
    for kind, size in (sizes | {"category": 0, "family": 0}).items():
        data[kind].num_nodes, data[kind].id = size, [f"{kind}{n}" for n in range(size)]
    items = data["item"]
    items.slot = torch.tensor([SLOTS.index(slot) for slot in slots])
    items.product = items.title = items.audience = torch.full((count,), -1)
    items.price = items.listed_at = torch.full((count,), torch.nan)
    items.palette = torch.zeros(count, 0)
    items.photo = items.palette if photo is None else torch.tensor(photo, dtype=torch.float32)
    items.text = items.palette if text is None else torch.tensor(text, dtype=torch.float32)
    data["attribute_value"].kind = torch.tensor([0, 0, 2])
    data["outfit"].at = torch.full((len(outfits),), torch.nan, dtype=torch.float64)
    data["outfit"].valid = torch.zeros(len(outfits), dtype=torch.bool)

    def link(kind, pairs):
        store = data[tuple(kind.split())]
        store.edge_index = torch.tensor(list(pairs), dtype=torch.long).reshape(-1, 2).T
        return store

    link("item in_category category", [])
    link("attribute_value in_family family", [])
    link("item has_attribute attribute_value", values)
    link("attribute_value similar_to attribute_value", [(0, 1), (1, 0)]).score = torch.full(
        (2,), 0.5
    )
    link("outfit contains item", [(n, i) for n, (_, worn) in enumerate(outfits) for i in worn])
    link("user created outfit", [(u, n) for n, (u, _) in enumerate(outfits) if u is not None])
    table = pd.DataFrame(list(events), columns=["user", "relation", "kind", "target", "day"])
    for relation in map(str.lower, EVENTS.values()):
        for kind in ("item", "outfit"):
            rows = table[(table.relation == relation) & (table.kind == kind)]
            store = link(f"user {relation} {kind}", zip(rows.user, rows.target, strict=True))
            store.at = torch.tensor(rows.day.to_numpy(float) * 86_400)
            store.order = store.visit = torch.full((len(rows),), -1)
            store.valid = torch.zeros(len(rows), dtype=torch.bool)
    return data


def styled_graph(looks=400, items=120, users=40, styles=4, seed=0, loyal=True):
    """Each user wears, buys and likes one style, which photos and texts show. Or, any style."""
    random = np.random.default_rng(seed)
    slots, style = ["top", "bottom"] * (items // 2), np.arange(items) // 2 % styles

    def pick(user, side):
        fitting = (np.arange(items) % 2 == side) & ((style == user % styles) | (not loyal))
        return int(random.choice(np.flatnonzero(fitting)))

    makers = random.integers(users, size=looks).tolist()
    outfits = [(user, [pick(user, 0), pick(user, 1)]) for user in makers]
    events = [(u, "viewed", "item", pick(u, n % 2), n % 30) for n, u in enumerate(makers)]
    events += [(u, "liked", "outfit", n, n % 30) for n, u in enumerate(makers[: looks // 2])]
    photo, text = np.eye(styles)[style] + 0.3 * random.standard_normal((2, items, styles))
    values = [(item, item % 3) for item in range(items)]
    return make_graph(slots, outfits, events, users, photo, text, values)


def trained(data, preset="default", **settings):
    return fit(data, make_config(preset, QUICK | settings), preset, torch.device("cpu"))
