"""Requests that wait at the same moment and ask alike are ranked together, for half the work."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from graphrec.recommend.live import Live

# From the members of a convoy, a result for each.
Together = Callable[[list[Any]], list[Any]]

MOST_MEMBERS = 64  # A convoy holds up the event loop, and more would save no more.


class Convoys:
    """Nobody is kept waiting for company: a convoy leaves in the event loop's next turn."""

    def __init__(self) -> None:
        self._forming: dict[Hashable, list[tuple[object, asyncio.Future]]] = {}

    async def join(self, together: Together, likeness: Hashable, member: object) -> Any | None:
        """The member's result; None if it has to go alone."""
        loop, name = asyncio.get_running_loop(), (together, likeness)
        if name not in self._forming:
            loop.call_soon(self._leave, together, name)
        convoy = self._forming.setdefault(name, [])
        if len(convoy) >= MOST_MEMBERS:
            return None
        convoy.append((member, seat := loop.create_future()))
        return await seat

    def _leave(self, together: Together, name: Hashable) -> None:
        members, seats = zip(*self._forming.pop(name), strict=True)
        results = [None] * len(members)
        # Alone, each meets its own refusal or waits for its own data, and no other's.
        with suppress(Exception), Live.at_once():
            results = together(list(members))
        for seat, result in zip(seats, results, strict=True):
            if not seat.cancelled():
                seat.set_result(result)
