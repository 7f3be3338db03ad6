"""A bounded memory of what is costly to work out, which threads may share."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """Unlike `lru_cache` on a method, it makes no cycle, so a replaced shelf is freed at once."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Key, Value] = {}

    def __len__(self) -> int:
        return len(self._values)

    def get(self, key: Key, compute: Callable[[Key], Value]) -> Value:
        value = self._values.get(key)
        if value is None:
            if len(self._values) >= self._size:
                self._values = {}  # What is asked for often is soon back.
            value = self._values[key] = compute(key)
        return value
