"""How often a key, or an address that uses a public key, may call."""

from graphrec.access.quota import Quota
from graphrec.api.options import ServeOptions
from graphrec.api.refusals import Refusal

_SECONDS = {"a minute": 60, "an hour": 3600}


class Rate:
    def __init__(self, most: int, things: str, period: str) -> None:
        self._quota, self._limit = Quota(most, _SECONDS[period]), f"{most:,} {things} {period}"

    def spend(self, who: str, cost: int = 1) -> None:
        if cost > self._quota.most:
            raise Refusal(429, f"The limit is {self._limit}, and this alone is {cost:,}.")
        if seconds := self._quota.spend(who, cost):
            advice = f"The limit is {self._limit}. Try again in {seconds} s."
            raise Refusal(429, advice, {"Retry-After": str(seconds)})


class Rates:
    def __init__(self, options: ServeOptions) -> None:
        self.requests = Rate(options.requests_per_minute, "requests", "a minute")
        self.public_requests = Rate(options.public_requests_per_minute, "requests", "a minute")
        self.public_events = Rate(options.public_events_per_minute, "events", "a minute")
        self.visitors = Rate(options.visitors_per_hour, "new visitors", "an hour")
