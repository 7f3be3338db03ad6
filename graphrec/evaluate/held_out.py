"""The rows marked `test`, as queries with their right answers. Items are places on the shelf."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.model.factors import NOBODY
from graphrec.model.ranking import marks
from graphrec.recommend.shelf import Shelf
from graphrec.store.graph import Graph
from graphrec.train.examples import leave_one_out


@dataclass(frozen=True)
class Queries:
    users: np.ndarray  # [n]: ids, or None.
    context: np.ndarray  # [n, c], padded with NOBODY.
    answers: sparse.csr_array  # [n, places]
    groups: np.ndarray  # [n]: equal for queries that are resampled together.

    def __len__(self) -> int:
        return len(self.users)

    def __getitem__(self, rows: np.ndarray) -> "Queries":
        return Queries(self.users[rows], self.context[rows], self.answers[rows], self.groups[rows])


class HeldOut:
    def __init__(self, graph: Graph, shelf: Shelf) -> None:
        self._graph, self._shelf = graph, shelf
        self._pieces = self._placed(graph.table("evaluate/test_outfits").explode("items"), "items")
        events = graph.table("evaluate/test_events")
        self._events = self._placed(events[_likes_item(events, "event", "dislike")], "target")

    def blanks(self) -> Queries:
        """Each piece of each test outfit, given the outfit's creator and other pieces."""
        codes, users = pd.factorize(self._pieces.user)
        origins = pd.factorize(self._pieces.id)[0]
        rows = leave_one_out(self._pieces.assign(origin=origins, user=codes, at=np.nan, valid=True))
        rows = rows[rows.has_context]
        return Queries(
            users=np.append(users.to_numpy(object), np.array([None]))[rows.user],
            context=rows.context,
            answers=marks(list(rows.target[:, None]), len(self._shelf.ids)),
            groups=np.where(rows.user == NOBODY, len(users) + rows.origin, rows.user),
        )

    def next_items(self) -> Queries:
        """For each user, the items of their test events that they did not have already."""
        codes, users = pd.factorize(self._events.user, sort=True)
        entries = (np.ones(len(codes), bool), (codes, self._events["item"].to_numpy(int)))
        wanted = sparse.csr_array(entries, shape=(len(users), len(self._shelf.ids)))
        answers = wanted > self._shelf.owned(list(users))
        everyone = np.arange(len(users))
        queries = Queries(
            users.to_numpy(object), np.full((len(users), 1), NOBODY), answers, everyone
        )
        return queries[np.flatnonzero(answers.sum(1))]

    def choices(self) -> pd.DataFrame:
        """Rows of user and item for everything that anyone wore, bought or liked, in any split."""
        pieces = self._placed(self._graph.table("export/outfits").explode("items"), "items")
        events = self._graph.table("export/events")
        events = self._placed(events[_likes_item(events, "type", "DISLIKED")], "target")
        parts = (pieces, events, self._pieces, self._events)
        return pd.concat(part[["user", "item"]] for part in parts).drop_duplicates()

    def _placed(self, rows: pd.DataFrame, column: str) -> pd.DataFrame:
        rows = rows.assign(item=self._shelf.ids.get_indexer(rows[column]))
        return rows[rows["item"] >= 0]


def _likes_item(events: pd.DataFrame, column: str, dislike: str) -> pd.Series:
    return events.on_outfit.eq(False) & events[column].ne(dislike)
