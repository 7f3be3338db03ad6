"""What the requests of one worker share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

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
        # More threads would only take turns at the interpreter's lock.
        self.reads, self.writes = Lane("read", 4), Lane("write", 8)

    async def catch_up_on_keys(self) -> None:
        if self.keys.stale:
            await self.reads.run(self.keys.catch_up)

    @contextmanager
    def running(self) -> Iterator[None]:
        with self.shop.live.follow(), self.keys.follow(), closing(self.reads), closing(self.writes):
            with suppress(GraphrecError):  # Without a model, the first look does this instead.
                self.shop.looks.rack()
            yield
