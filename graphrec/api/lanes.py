"""Threads for the work that waits on Neo4j, which the event loop never does."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from graphrec.api.refusals import Refusal

Result = TypeVar("Result")

_MOST_WAITING = 500


class Lane:
    """Each kind of work has its own, so that stalled writes leave threads for lists."""

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._waiting = 0

    @property
    def full(self) -> bool:
        return self._waiting >= _MOST_WAITING

    async def run(self, work: Callable[[], Result]) -> Result:
        if self.full:
            raise Refusal(503, "The server is full. Try again shortly.")
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._pool.submit(copy_context().run, work))
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
