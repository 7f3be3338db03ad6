"""What each user has done, as of now: from Neo4j, or in a server from memory."""

from array import array
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from graphrec.errors import UnreachableError
from graphrec.model.activity import Activity
from graphrec.store.changes import Feed
from graphrec.store.graph import Graph
from graphrec.store.signals import EVERYONE, Signals, slot_of

MAX_USERS = 1_000_000  # Held in memory. Beyond that, some are read when they are asked for.
_MOST_LIKED, _MOST_VIEWED = 200, 50
_USERS_AT_ONCE = 2_000

# A user's bought, liked, viewed and disliked items, their outfits, and whether they have returned.
Record = tuple[list[str], list[str], list[str], list[str], list[str], bool]


class Activities:
    """Reads from Neo4j at every call."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def of(self, users: Sequence[str | None]) -> list[Activity | None]:
        """None for a user who has done nothing, or has been erased."""
        records = self._records(users)
        return [_activity(records[user]) if user in records else None for user in users]

    def outfits_of(self, users: Sequence[str | None]) -> list[Sequence[str]]:
        """The outfits that each has liked, disliked, bought or made."""
        records = self._records(users)
        return [records[user][4] if user in records else () for user in users]

    def _records(self, users: Sequence[str | None]) -> dict[Any, Record]:
        return dict(self._read({user for user in users if user is not None}))

    def _read(self, users: Iterable[str]) -> Iterator[tuple[str, Record]]:
        # Text that is not valid Unicode cannot be sent, and is nobody's id.
        ids = [user for user in users if user.encode(errors="replace").decode() == user]
        for start in range(0, len(ids), _USERS_AT_ONCE):
            [found] = self._graph.read("live/activity", users=ids[start : start + _USERS_AT_ONCE])
            for user, returned, events in found["rows"]:
                if events:
                    yield user, _record(events, returned)


class HeldActivities(Activities):
    """Holds every user in memory. One thread calls `catch_up`, and any may read."""

    def __init__(self, graph: Graph, signals: Signals, most: int = MAX_USERS) -> None:
        super().__init__(graph)
        self.feed = Feed(graph, "history")
        self._signals, self._seen = signals, signals.snapshot()
        self._table, self._most = _Table(most), most
        self._outdated = True  # While all are being read anew.

    def catch_up(self) -> None:
        stamps = self._signals.snapshot()  # First: whatever they announce is in the feed by now.
        with self.feed.news(expected=stamps.obj != self._seen.obj) as changes:
            if changes is None:
                self._outdated = True
                self._table = self._read_all()
                self._seen, self._outdated = stamps, False
            elif changes.users:
                records = dict(self._read(changes.users))
                for user in changes.users:
                    self._table.put(user, records.get(user))
        self._seen = stamps

    def _records(self, users: Sequence[str | None]) -> dict[Any, Record]:
        seen, stamps = self._seen, self._signals.stamps
        all_in_doubt = self._outdated or stamps[EVERYONE] != seen[EVERYONE]
        table, records, doubtful = self._table, {}, set()
        for user in users:
            if user is None:
                continue
            if record := table.get(user):
                records[user] = record
            slot = slot_of(user)
            if all_in_doubt or stamps[slot] != seen[slot] or not (record or table.complete):
                doubtful.add(user)
        if doubtful and not self._graph.down:
            with suppress(UnreachableError):  # Then memory is the best that there is.
                fresh = dict(self._read(doubtful))
                return {user: r for user, r in records.items() if user not in doubtful} | fresh
        return records

    def _read_all(self) -> "_Table":
        table, users = _Table(self._most), self._graph.table("serve/users").id.tolist()
        table.complete = len(users) <= self._most
        for user, record in self._read(users[: self._most]):
            table.put(user, record)
        return table


class _Table:
    """Records packed into four bytes an item. When it is full, the longest idle user goes."""

    def __init__(self, most: int) -> None:
        self.complete = True  # Whether a user who is not here has done nothing.
        self._most = most
        self._packed: OrderedDict[str, bytes] = OrderedDict()
        self._ids: list[str] = []
        self._numbers: dict[str, int] = {}

    def get(self, user: str) -> Record | None:
        if (packed := self._packed.get(user)) is None:
            return None
        returned, a, b, c, d, *numbers = array("I", packed)
        ids = [self._ids[number] for number in numbers]
        return ids[:a], ids[a:b], ids[b:c], ids[c:d], ids[d:], bool(returned)

    def put(self, user: str, record: Record | None) -> None:
        if record is None:
            self._packed.pop(user, None)
            return
        ends, numbers = [], list[int]()
        for ids in record[:5]:
            numbers += map(self._number, ids)
            ends.append(len(numbers))
        self._packed[user] = array("I", [record[5], *ends[:4], *numbers]).tobytes()
        self._packed.move_to_end(user)
        if len(self._packed) > self._most:
            self.complete = False
            self._packed.popitem(last=False)

    def _number(self, id: str) -> int:
        if id not in self._numbers:
            self._numbers[id] = len(self._ids)
            self._ids.append(id)
        return self._numbers[id]


def _record(events: Sequence[list[Any]], returned: bool) -> Record:
    """Of a like and a dislike of one item, the later counts."""
    bought, liked, viewed, disliked, outfits = (dict[str, None]() for _ in range(5))
    lists = {"PURCHASED": bought, "VIEWED": viewed, "DISLIKED": disliked}
    for relationship, target, pieces in events:
        chosen = lists.get(relationship, liked)
        if pieces is None:
            pieces = (target,)
            if chosen is liked:
                disliked.pop(target, None)
            elif chosen is disliked:
                liked.pop(target, None)
        else:
            if relationship not in ("VIEWED", "CARTED"):
                outfits[target] = None
            # To dislike a look is not to dislike its pieces, nor does liking it excuse one.
            pieces = () if chosen is disliked else pieces
            pieces = [piece for piece in pieces if chosen is bought or piece not in disliked]
        for item in pieces:
            chosen.pop(item, None)
            chosen[item] = None
    recent = [*liked][-_MOST_LIKED:], [*viewed][-_MOST_VIEWED:]
    return [*bought], *recent, [*disliked], [*outfits], returned


def _activity(record: Record) -> Activity:
    return Activity(*record[:4], record[5])
