"""What the requests of one worker share."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from graphrec.api.convoys import Convoys
from graphrec.api.keyring import KeyRing
from graphrec.api.lanes import Lane
from graphrec.api.metrics import Metrics
from graphrec.api.options import ServeOptions
from graphrec.api.rates import Rates
from graphrec.errors import GraphrecError
from graphrec.shop import Shop


class Service:
    def __init__(self, shop: Shop, options: ServeOptions) -> None:
        self.shop, self.options = shop, options
        self.keys = KeyRing(shop.keys)
        self.rates = Rates(options)
        self.metrics = Metrics(shop)
        self.convoys = Convoys()
        # More threads would only take turns at the interpreter's lock.
        self._reads, self._writes, self._spare = Lane("read", 4), Lane("write", 8), Lane("spare", 2)

    def lane(self, writes: bool = False) -> Lane:
        """A Neo4j that hangs keeps the threads that asked it. Later queries fail at once."""
        if self.shop.live.degraded:
            return self._spare
        return self._writes if writes else self._reads

    async def catch_up_on_keys(self) -> None:
        if self.keys.stale:
            await self.lane().run(self.keys.catch_up)

    @contextmanager
    def running(self) -> Iterator[None]:
        with self.shop.live.follow(), self.keys.follow():
            with suppress(GraphrecError):  # Without a model, the first look does this instead.
                self.shop.looks.rack()
            try:
                yield
            finally:
                for lane in (self._reads, self._writes, self._spare):
                    lane.close()
