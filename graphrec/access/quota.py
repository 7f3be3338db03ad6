"""So many actions in a period for each caller, counted in this process."""

import math
import threading
from collections import Counter
from time import monotonic


class Quota:
    """All callers share the period, so that its end forgets them all at once."""

    def __init__(self, most: int, seconds: int) -> None:
        self.most, self._seconds = most, seconds
        self._spent: Counter[str] = Counter()
        self._ends = -math.inf
        self._lock = threading.Lock()

    def spend(self, who: str, cost: int = 1) -> int:
        """0 if it is allowed, and otherwise the seconds until the period ends."""
        with self._lock:
            if (now := monotonic()) >= self._ends:
                self._spent, self._ends = Counter(), now + self._seconds
            if self._spent[who] + cost > self.most:
                return math.ceil(self._ends - now)
            self._spent[who] += cost
            return 0
