"""How often a key, or an address that uses a public key, may call."""

import math
import threading
import time
from ipaddress import IPv6Address, IPv6Network

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from graphrec.api.options import ServeOptions
from graphrec.api.refusals import Refusal


class Rate:
    def __init__(self, limit: RateLimitItem, what: str) -> None:
        self._limit, self._what = limit, what
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._lock = threading.Lock()  # The storage restarts its timer without one.

    def spend(self, who: str, cost: int = 1) -> None:
        with self._lock:
            allowed = not cost or self._limiter.hit(self._limit, who, cost=cost)
        if not allowed:
            wait = self._limiter.get_window_stats(self._limit, who).reset_time - time.time()
            seconds = max(1, math.ceil(wait))
            raise Refusal(
                429,
                f"The limit is {self._limit.amount:,} {self._what}. Try again in {seconds} s.",
                {"Retry-After": str(seconds)},
            )


class Rates:
    def __init__(self, options: ServeOptions) -> None:
        minute, hour = RateLimitItemPerMinute, RateLimitItemPerHour
        self.requests = Rate(minute(options.requests_per_minute), "requests a minute")
        self.public_requests = Rate(minute(options.public_requests_per_minute), "requests a minute")
        self.public_events = Rate(minute(options.public_events_per_minute), "events a minute")
        self.visitors = Rate(hour(options.visitors_per_hour), "new visitors an hour")


def household(address: str) -> str:
    """One subscriber has a whole IPv6 /64 to choose addresses from."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
