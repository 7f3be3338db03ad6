"""What is asked. No stream of requests repeats itself, so no cache of answers could help."""

import random
from collections.abc import Iterator
from itertools import count

from benchmarks.serving.load import Request
from graphrec import Shop

WRITERS = [f"benchmark-{n}" for n in range(50)]  # Erased afterwards, with their events.
BASELINE, TOP_10, WITH_REASONS = "Cypher co-purchase", "personal top 10", "the same with reasons"

_BUYERS = "MATCH (u:User) WHERE (u)-[:PURCHASED]->(:Item) RETURN collect(u.id) AS ids"
_NEWEST = "MATCH (state:Graphrec {id: 'state'}) RETURN toString(state.newest_event) AS at"
_GARMENTS = (
    "MATCH (i:Item) WHERE i.slot IN ['top', 'bottom'] AND i.available RETURN collect(i.id) AS ids"
)


class Traffic:
    def __init__(self, shop: Shop) -> None:
        self._random = random.Random(0)
        self.users, self.items = (
            sorted(shop.workspace.graph.read_text(query)[0]["ids"])
            for query in (_BUYERS, _GARMENTS)
        )
        self._random.shuffle(self.users)
        self._newest = shop.workspace.graph.read_text(_NEWEST)[0]["at"]

    def streams(self) -> dict[str, Iterator[Request]]:
        """Each takes the same users in the same order, and each of them once."""
        return {
            "an empty route": (("/v1/empty", {}) for _ in count()),
            BASELINE: (("/v1/co-purchase", {"user": user}) for user in self.users),
            TOP_10: (("/v1/recommend", {"user": user, "reasons": False}) for user in self.users),
            WITH_REASONS: (("/v1/recommend", {"user": user}) for user in self.users),
            "3 looks with reasons": (
                ("/v1/looks", {"user": user, "given": [self._item()], "k": 3})
                for user in self.users
            ),
            "one event written": (("/v1/events", self._event(n)) for n in count()),
        }

    def mixed(self) -> Iterator[Request]:
        """Every kind of read, for known users and for ones that were never seen."""
        for n in count():
            user = self.users[n % len(self.users)] if n % 4 else f"stranger-{n}"
            filters = {"max_price": 1_000 + n, "exclude": [self._item()]}
            ask = {"user": user, "filters": filters, "reasons": n % 23 == 0}
            if n % 200 == 1:
                yield "/v1/looks", ask | {"given": [self._item()], "filters": None, "k": 1}
            elif n % 10 == 3:
                yield "/v1/similar", ask | {"item": self._item()}
            elif n % 10 == 5:
                yield "/v1/next", ask | {"clicks": [self._item(), self._item()]}
            else:
                yield "/v1/recommend", ask | {"given": [self._item()] if n % 10 == 7 else []}

    def _item(self) -> str:
        return self._random.choice(self.items)

    def _event(self, n: int) -> dict[str, object]:
        user = WRITERS[n % len(WRITERS)]
        event = {"user": user, "event": "view", "item": self._item(), "key": f"benchmark-{n}"}
        return event | {"at": self._newest}  # Today's date would leave nothing "popular now".
