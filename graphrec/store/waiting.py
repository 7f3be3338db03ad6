"""An event loop may answer from memory, but must never wait for Neo4j or a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_hurried = ContextVar("hurried", default=False)


class MustWait(Exception):
    """The answer is not in memory. Ask again from a thread that can wait."""


@contextmanager
def at_once() -> Iterator[None]:
    """Inside, whatever would have to wait raises `MustWait` instead."""
    token = _hurried.set(True)
    try:
        yield
    finally:
        _hurried.reset(token)


def about_to_wait() -> None:
    if _hurried.get():
        raise MustWait
