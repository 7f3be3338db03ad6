"""What every request passes first: the cap on calls, the rate limit and the signal to stop."""

import threading
import time

from graphrec.enrich.llm.calls import StopError


class Gate:
    def __init__(self, requests_per_minute: float, max_calls: int | None) -> None:
        self.calls = 0
        self._max_calls = max_calls
        self._interval = 60 / requests_per_minute if requests_per_minute else 0.0
        self._opens_at = 0.0
        self._lock = threading.Lock()

    def enter(self, stop: threading.Event) -> None:
        """Wait for the turn of one request and count it, or raise StopError."""
        while not stop.is_set():
            with self._lock:
                if self._max_calls is not None and self.calls >= self._max_calls:
                    raise StopError(
                        f"The cap on calls (--max-calls {self._max_calls}) is reached. "
                        "Run again to continue."
                    )
                delay = self._opens_at - time.monotonic()
                if delay <= 0:
                    self.calls += 1
                    self._opens_at = time.monotonic() + self._interval
                    return
            stop.wait(delay)
        raise StopError("Interrupted.")

    def pause(self, seconds: float) -> None:
        """Hold back every request: a rate limit is the account's, not one call's."""
        with self._lock:
            self._opens_at = max(self._opens_at, time.monotonic() + seconds)
