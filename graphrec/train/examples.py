"""What the models learn from: rows of (user, given items, the candidate that came with them).

An outfit gives a row for each piece, with the other pieces as its context. An event gives a row
with no context. Where a shop has few outfits, orders of several wearable pieces stand in.

Candidates are the items and, in a shop whose users react to outfits, then the outfits.
"""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from graphrec.domain import SLOTS
from graphrec.model.activity import STRENGTHS
from graphrec.model.factors import MAX_CONTEXT, NOBODY, OUTFIT

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

DAY = 86_400
_LIKING = ("viewed", "liked", "carted", "purchased")
_FEW_OUTFITS = 0.1  # With fewer outfits than this for each such order, orders stand in.
_LARGEST_ORDER = 10  # A larger one is a wardrobe, not a look.
_VALIDATION_SHARE = 0.1
_FEWEST_TO_SPLIT = 20


@dataclass(frozen=True)
class Examples:
    user: np.ndarray  # [n], or NOBODY.
    context: np.ndarray  # [n, c], padded with NOBODY.
    target: np.ndarray  # [n]
    at: np.ndarray  # [n]: seconds since 1970, or NaN.
    valid: np.ndarray  # [n]: held back for validation.
    owned: np.ndarray  # [n]: from now on, the user's lists leave the target out.
    strength: np.ndarray  # [n]: how much the row says of the user's taste.
    origin: np.ndarray  # [n]: equal for the rows of one outfit.

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def has_context(self) -> np.ndarray:
        return self.context[:, 0] != NOBODY


def candidate_slots(data: "HeteroData") -> np.ndarray:
    """Each candidate's slot, which for an outfit is OUTFIT."""
    reactions = sum(data["user", relation, "outfit"].num_edges for relation in _LIKING)
    outfits = np.full(data["outfit"].num_nodes if reactions else 0, OUTFIT)
    return np.concatenate([data["item"].slot.numpy(), outfits])


def build_examples(data: "HeteroData", seed: int) -> Examples:
    random = np.random.default_rng(seed)
    events = _events(data, random)
    pieces, outfits = _outfit_pieces(data, events, random), data["outfit"].num_nodes
    orders = _order_pieces(events, candidate_slots(data))
    if outfits < _FEW_OUTFITS * orders.origin.nunique():
        pieces = pd.concat([pieces, orders.assign(origin=orders.origin + outfits)], join="inner")
    pieces = pieces[pieces.duplicated("origin", keep=False) | (pieces.user != NOBODY)]
    tastes = _distinct_tastes(events, data)
    tastes["origin"] = np.arange(len(tastes)) + pieces.origin.to_numpy().max(initial=outfits) + 1
    return leave_one_out(
        pd.concat([pieces.assign(owned=False, strength=1.0), tastes], join="inner")
    )


def build_visits(data: "HeteroData", seed: int) -> Examples:
    """Each click, given those before it in its visit. Without a visit id, a user's day is one."""
    events = _events(data, np.random.default_rng(seed))
    events = events[events["item"] < data["item"].num_nodes]
    day = np.floor(events["at"] / DAY).where(events.visit < 0, 0)
    events = events.assign(origin=events.groupby([events.user, events.visit, day]).ngroup())
    events = events.dropna(subset="origin").sort_values("at").drop_duplicates(["origin", "item"])
    # A visit on both sides of the split can test nothing.
    events["valid"] = events.groupby("origin").valid.transform("all")
    rows = leave_one_out(events.assign(user=NOBODY), in_order=True)
    return rows[rows.has_context]


def leave_one_out(pieces: pd.DataFrame, in_order: bool = False) -> Examples:
    """Each item is asked for, given the others of its origin; `in_order`, the earlier ones.

    The columns are origin, item, user, at, valid, owned and strength.
    """
    pieces = pieces.sort_values(["origin", "at", "item"] if in_order else ["origin", "item"])
    origin, item = pieces.origin.to_numpy(np.int64), pieces["item"].to_numpy(np.int64, copy=True)
    _, starts, sizes = np.unique(origin, return_index=True, return_counts=True)
    start, size = np.repeat(starts, sizes)[:, None], np.repeat(sizes, sizes)[:, None]
    steps = np.arange(1, np.clip(sizes.max(initial=0), 2, MAX_CONTEXT + 1))
    others = start + (np.arange(len(item))[:, None] - start - steps) % size
    at = pieces["at"].to_numpy(float)
    later = in_order and at[others] > at[:, None]
    return Examples(
        user=pieces.user.to_numpy(np.int64),
        context=np.where((steps >= size) | later, NOBODY, item[others]),
        target=item,
        at=at,
        valid=pieces.valid.to_numpy(bool),
        owned=pieces.owned.to_numpy(bool),
        strength=pieces.strength.to_numpy(np.float32),
        origin=origin,
    )


def _outfit_pieces(
    data: "HeteroData", events: pd.DataFrame, random: np.random.Generator
) -> pd.DataFrame:
    at, items = data["outfit"].at.numpy(), data["item"].num_nodes
    creators = np.full(len(at), NOBODY)
    user, created = data["user", "created", "outfit"].edge_index.numpy()
    creators[created] = user
    outfit, item = data["outfit", "contains", "item"].edge_index.numpy()
    # Outfits of the same pieces get the same sum, and so fall on one side of a random split.
    twins = np.bincount(outfit, random.random(items)[item], len(at))
    valid = _hold_back(data["outfit"].valid.numpy(), at, twins, random)
    # Reactions to an outfit train its pieces together, so it could not test them.
    valid = valid & ~np.isin(np.arange(len(at)) + items, events["item"][~events.valid])
    facts = {"user": creators[outfit], "at": at[outfit], "valid": valid[outfit]}
    return pd.DataFrame({"origin": outfit, "item": item, **facts})


def _events(data: "HeteroData", random: np.random.Generator) -> pd.DataFrame:
    """Signs of liking; `item` is the candidate, which may be an outfit."""
    frames = []
    for relation in _LIKING:
        for target, first in (("item", 0), ("outfit", data["item"].num_nodes)):
            edges = data["user", relation, target]
            user, item = edges.edge_index.numpy()
            facts = {name: edges[name].numpy() for name in ("at", "order", "visit", "valid")}
            owned = relation == "purchased" or (relation, target) == ("liked", "outfit")
            facts |= {"owned": owned, "strength": 1.0 if owned else STRENGTHS[relation]}
            frames.append(pd.DataFrame({"user": user, "item": item + first, **facts}))
    events = pd.concat(frames, ignore_index=True)
    # Without an order id, a user's day stands for the order.
    day = np.floor(events["at"] / DAY).where(events.order < 0, 0)
    orders = events.groupby([events.user, events.order, day]).ngroup().where(events.owned)
    origins = orders.fillna(pd.Series(len(events) + events.index)).to_numpy(np.int64)
    valid = _hold_back(events.valid.to_numpy(), events["at"].to_numpy(), origins, random)
    return events.assign(origin=origins, valid=valid)


def _hold_back(
    marked: np.ndarray, at: np.ndarray, together: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """The rows marked `valid`; else the newest whole days; else random groups of rows."""
    if marked.any() or len(marked) < _FEWEST_TO_SPLIT:
        return marked if not marked.all() else ~marked
    days = np.floor(at / DAY)
    if not np.isnan(days).all():
        newest = days >= np.nanquantile(days, 1 - _VALIDATION_SHARE, method="higher")
        if _VALIDATION_SHARE / 2 <= newest.mean() <= 0.5:
            return newest
    distinct, groups = np.unique(together, return_inverse=True)
    return (random.permutation(len(distinct)) < int(_VALIDATION_SHARE * len(distinct)))[groups]


def _order_pieces(events: pd.DataFrame, slots: np.ndarray) -> pd.DataFrame:
    pieces = events.assign(slot=slots[events["item"]]).drop_duplicates(["origin", "item"])
    pieces = pieces[pieces.owned & ~pieces.slot.isin([SLOTS.index("other"), OUTFIT])]
    orders = pieces.groupby("origin")
    is_look = orders.slot.transform("nunique") > 1
    is_look &= orders.slot.transform("size") <= _LARGEST_ORDER
    # An order with pieces on both sides of the split can test nothing.
    return pieces[is_look & (orders.valid.transform("nunique") == 1)]


def _distinct_tastes(events: pd.DataFrame, data: "HeteroData") -> pd.DataFrame:
    """A row for each user and candidate on each side of the split, unless disliked or owned."""
    items = data["item"].num_nodes

    def pair(user: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        return user * (items + data["outfit"].num_nodes) + candidate

    events = events.assign(pair=pair(events.user.to_numpy(), events["item"].to_numpy()))
    events["strength"] = events.groupby(["pair", "valid"]).strength.transform("max")
    rows = events.sort_values(["owned", "at"]).drop_duplicates(["pair", "valid"], keep="last")
    unwanted = rows.valid & rows.pair.isin(rows.pair[rows.owned & ~rows.valid])
    for target, first in (("item", 0), ("outfit", items)):
        user, disliked = data["user", "disliked", target].edge_index.numpy()
        unwanted |= rows.pair.isin(pair(user, disliked + first))
    return rows[~unwanted].sort_values(["pair", "valid"])
