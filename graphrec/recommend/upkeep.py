"""A server's chores, each repeated on a thread of its own so that none holds up another."""

import threading
import time
from collections.abc import Callable

from graphrec.errors import GraphrecError
from graphrec.progress import log

_STOP_SECONDS = 5  # A chore that waits for Neo4j is then left behind.


class Upkeep:
    def __init__(self) -> None:
        self.failures: dict[str, str] = {}  # Of the chores whose last run failed.
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def repeat(self, name: str, chore: Callable[[], None], seconds: float) -> None:
        """Do it now, and then again after each pause. A failure is logged once."""

        def loop() -> None:
            while not self._stopping.wait(seconds):
                self._attempt(name, chore)

        self._attempt(name, chore)
        self._threads.append(threading.Thread(target=loop, name=name, daemon=True))
        self._threads[-1].start()

    def stop(self) -> None:
        self._stopping.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _attempt(self, name: str, chore: Callable[[], None]) -> None:
        try:
            chore()
        except Exception as error:
            failure = f"Cannot {name}: {error}"
            if failure != self.failures.get(name) and not self._stopping.is_set():
                log.warning(failure, exc_info=not isinstance(error, GraphrecError | OSError))
            self.failures[name] = failure
        else:
            self.failures.pop(name, None)
