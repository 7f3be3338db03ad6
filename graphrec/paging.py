"""Long lists, a page at a time."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from graphrec.errors import InputError

MAX_SIZE = 200
MAX_PAGE = 1_000_000

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Page(Generic[Entry]):
    entries: list[Entry]
    total: int  # On all pages together.
    number: int  # From 1.
    size: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))


def window(page: int, size: int) -> dict[str, int]:
    """A query's $skip and $limit."""
    if not (1 <= page <= MAX_PAGE and 1 <= size <= MAX_SIZE):
        raise InputError(f"Pages count from 1, and hold from 1 to {MAX_SIZE} entries.")
    return {"skip": (page - 1) * size, "limit": size}
