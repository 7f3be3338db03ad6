"""What the scorer learns from: rows of (user, given items, the item that came with them).

An outfit gives a row for each piece, with the other pieces as its context. An event gives a row
with no context. Where a shop has no outfits, orders of several wearable pieces stand in.
"""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from graphrec.domain import SLOTS
from graphrec.model.factors import NOBODY

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

MAX_CONTEXT = 8
DAY = 86_400
_LIKING = ("viewed", "liked", "carted", "purchased")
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
    origin: np.ndarray  # [n]: equal for the rows of one outfit.

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def has_context(self) -> np.ndarray:
        return self.context[:, 0] != NOBODY


def build_examples(data: "HeteroData", seed: int) -> Examples:
    random = np.random.default_rng(seed)
    pieces = _outfit_pieces(data, random)
    events = _events(data, random)
    if pieces.empty:
        pieces = _order_pieces(events, data["item"].slot.numpy())
    on_outfits = events[events.on_outfit].rename(columns={"item": "origin"})
    through_outfits = on_outfits.merge(pieces[["origin", "item"]], on="origin")
    tastes = _first_meetings(pd.concat([events[~events.on_outfit], through_outfits]), data)
    tastes["origin"] = np.arange(len(tastes)) + len(pieces) + data["outfit"].num_nodes
    pieces = pieces[pieces.duplicated("origin", keep=False) | (pieces.user != NOBODY)]
    return leave_one_out(pd.concat([pieces, tastes[pieces.columns]]))


def leave_one_out(pieces: pd.DataFrame) -> Examples:
    """Rows of origin, item, user, at and valid: each is asked for, given its origin's others."""
    pieces = pieces.sort_values(["origin", "item"])
    origin, item = pieces.origin.to_numpy(np.int64), pieces["item"].to_numpy(np.int64)
    _, starts, sizes = np.unique(origin, return_index=True, return_counts=True)
    start, size = np.repeat(starts, sizes)[:, None], np.repeat(sizes, sizes)[:, None]
    steps = np.arange(1, np.clip(sizes.max(initial=0), 2, MAX_CONTEXT + 1))
    others = start + (np.arange(len(item))[:, None] - start + steps) % size
    return Examples(
        user=pieces.user.to_numpy(np.int64, copy=True),
        context=np.where(steps < size, item[others], NOBODY),
        target=item.copy(),
        at=pieces["at"].to_numpy(float),
        valid=pieces.valid.to_numpy(bool),
        origin=origin,
    )


def _outfit_pieces(data: "HeteroData", random: np.random.Generator) -> pd.DataFrame:
    at = data["outfit"].at.numpy()
    valid = _hold_back(data["outfit"].valid.numpy(), at, random)
    creators = np.full(len(at), NOBODY)
    user, created = data["user", "created", "outfit"].edge_index.numpy()
    creators[created] = user
    outfit, item = data["outfit", "contains", "item"].edge_index.numpy()
    facts = {"user": creators[outfit], "at": at[outfit], "valid": valid[outfit]}
    return pd.DataFrame({"origin": outfit, "item": item, **facts})


def _events(data: "HeteroData", random: np.random.Generator) -> pd.DataFrame:
    """Signs of liking. For an event on an outfit, `item` is the outfit."""
    frames = []
    for relation in _LIKING:
        for target in ("item", "outfit"):
            edges = data["user", relation, target]
            user, item = edges.edge_index.numpy()
            facts = {name: edges[name].numpy() for name in ("at", "order", "valid")}
            kind = {"on_outfit": target == "outfit", "bought": relation == "purchased"}
            frames.append(pd.DataFrame({"user": user, "item": item, **facts, **kind}))
    events = pd.concat(frames, ignore_index=True)
    return events.assign(valid=_hold_back(events.valid.to_numpy(), events["at"].to_numpy(), random))


def _hold_back(marked: np.ndarray, at: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The rows marked `valid`; else the newest whole days; else random rows."""
    if marked.any() or len(marked) < _FEWEST_TO_SPLIT:
        return marked if not marked.all() else ~marked
    days = np.floor(at / DAY)
    if not np.isnan(days).all():
        newest = days >= np.nanquantile(days, 1 - _VALIDATION_SHARE, method="higher")
        if _VALIDATION_SHARE / 2 <= newest.mean() <= 0.5:
            return newest
    return random.permutation(len(marked)) < _VALIDATION_SHARE * len(marked)


def _order_pieces(events: pd.DataFrame, slots: np.ndarray) -> pd.DataFrame:
    bought = events[events.bought & ~events.on_outfit]
    bought = bought.assign(slot=slots[bought["item"]], day=np.floor(bought["at"] / DAY))
    bought = bought[bought.slot != SLOTS.index("other")]
    # Without an order id, a user's day stands for the order.
    bought = bought.assign(day=bought.day.where(bought.order < 0, 0)).dropna(subset="day")
    bought = bought.assign(origin=bought.groupby(["user", "order", "day"]).ngroup())
    bought = bought.drop_duplicates(["origin", "item"])
    orders = bought.groupby("origin")
    bought = bought.assign(valid=orders.valid.transform("any"))
    is_look = (orders.slot.transform("nunique") > 1) & (
        orders.slot.transform("size") <= _LARGEST_ORDER
    )
    looks = bought.loc[is_look, ["origin", "item", "user", "at", "valid"]]
    return looks.assign(origin=pd.factorize(looks.origin)[0])


def _first_meetings(events: pd.DataFrame, data: "HeteroData") -> pd.DataFrame:
    """One row for each user and item, unless the user has disliked it."""
    first = events.sort_values(["valid", "at"], kind="stable").drop_duplicates(["user", "item"])
    user, item = data["user", "disliked", "item"].edge_index.numpy()
    count = data["item"].num_nodes
    return first[~np.isin(first.user * count + first["item"], user * count + item)].copy()
