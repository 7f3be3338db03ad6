"""The rows marked `test`, as queries with their right answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.model.evidence import counts
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.recommend.recommender import Recommender
from graphrec.train.examples import leave_one_out

ANY_SLOT = -1


@dataclass(frozen=True)
class Field:
    """What can be ranked: the shelf's items, or its outfits. Each is known by its place."""

    model: Model
    ids: pd.Index
    numbers: np.ndarray  # [places + 1]: the model's rows, and NOBODY last.
    slots: np.ndarray
    owned: Callable[[Sequence[str | None]], sparse.csr_array]
    earlier: pd.DataFrame  # Rows of user, item and in_outfit: the choices outside the test rows.

    @cached_property
    def baselines(self) -> dict[str, np.ndarray]:
        """Scores [places] that know nothing of the query."""
        size, earlier = len(self.ids), self.earlier
        counted = {
            "popularity by outfits": earlier[earlier.in_outfit],
            "popularity by users": earlier.dropna(subset="user").drop_duplicates(["user", "item"]),
        }
        scores = {
            "popularity": self.model.uses[self.numbers[:-1]],
            **{
                n: np.bincount(rows["item"], minlength=size)
                for n, rows in counted.items()
                if len(rows)
            },
            "random": np.random.default_rng(0).random(size),
        }
        return {name: values.astype(np.float32) for name, values in scores.items()}


@dataclass(frozen=True)
class Queries:
    field: Field
    users: np.ndarray  # [n]: ids, or None.
    context: np.ndarray  # [n, c], padded with NOBODY.
    wanted: np.ndarray  # [n]: a slot, or ANY_SLOT.
    answers: sparse.csr_array  # [n, places]
    groups: np.ndarray  # [n]: equal for queries that are resampled together.

    def __len__(self) -> int:
        return len(self.users)

    def __getitem__(self, rows: np.ndarray) -> "Queries":
        columns = {name: value[rows] for name, value in vars(self).items() if name != "field"}
        return replace(self, **columns)


class HeldOut:
    def __init__(self, recommender: Recommender) -> None:
        self._recommender, self._graph = recommender, recommender.graph

    def blanks(self) -> Queries | None:
        """Each piece of each test outfit, given the outfit's creator and other pieces."""
        outfits = self._graph.table("evaluate/test_outfits")
        if outfits.empty:
            return None
        field = self.items
        pieces = _placed(outfits.explode("items"), "items", field.ids)
        codes, users = pd.factorize(pieces.user)
        facts = {"origin": pd.factorize(pieces.id)[0], "at": np.nan, "valid": True, "owned": False}
        rows = leave_one_out(pieces.assign(user=codes, strength=1.0, **facts))
        rows = rows[rows.has_context]
        return Queries(
            field,
            users=np.append(users.to_numpy(object), np.array([None]))[rows.user],
            context=rows.context,
            wanted=field.slots[rows.target],
            answers=counts(np.arange(len(rows)), rows.target, (len(rows), len(field.ids))) > 0,
            groups=np.where(rows.user == NOBODY, len(users) + rows.origin, rows.user),
        )

    def next_choices(self, on_outfit: bool) -> Queries | None:
        """For each user whom the model knows: what they chose in test events and lacked."""
        events = self._test_events[self._test_events.on_outfit.eq(on_outfit)]
        events = events[self._recommender.model.user_numbers(events.user) != NOBODY]
        if events.empty:
            return None
        field = self.outfits if on_outfit else self.items
        events = _placed(events, "target", field.ids)
        codes, users = pd.factorize(events.user, sort=True)
        chosen = counts(codes, events["item"].to_numpy(), (len(users), len(field.ids))) > 0
        queries = Queries(
            field,
            users=users.to_numpy(object),
            context=np.full((len(users), 1), NOBODY),
            wanted=np.full(len(users), ANY_SLOT),
            answers=chosen > field.owned(list(users)),
            groups=np.arange(len(users)),
        )
        return queries[np.flatnonzero(queries.answers.sum(1))]

    @cached_property
    def items(self) -> Field:
        shelf, numbers = self._recommender.shelf, np.append(self._recommender.numbers, NOBODY)
        pieces = _placed(self._graph.table("export/outfits").explode("items"), "items", shelf.ids)
        earlier = pd.concat(
            [pieces.assign(in_outfit=True), self._earlier_events(False, shelf.ids)], join="inner"
        )
        return Field(self._recommender.model, shelf.ids, numbers, shelf.slots, shelf.owned, earlier)

    @cached_property
    def outfits(self) -> Field:
        outfits = self._recommender.outfits
        numbers, slots = np.append(outfits.numbers, NOBODY), np.zeros(len(outfits.ids), int)
        earlier = self._earlier_events(True, outfits.ids)
        return Field(outfits.model, outfits.ids, numbers, slots, outfits.owned, earlier)

    @cached_property
    def _test_events(self) -> pd.DataFrame:
        return self._graph.table("evaluate/test_events").query("event != 'dislike'")

    @cached_property
    def _events(self) -> pd.DataFrame:
        return self._graph.table("export/events").query("type != 'DISLIKED'")

    def _earlier_events(self, on_outfit: bool, ids: pd.Index) -> pd.DataFrame:
        events = self._events[self._events.on_outfit.eq(on_outfit)]
        return _placed(events.assign(in_outfit=False), "target", ids)


def _placed(rows: pd.DataFrame, column: str, ids: pd.Index) -> pd.DataFrame:
    rows = rows.assign(item=ids.get_indexer(rows[column]))
    return rows[rows["item"] >= 0]
