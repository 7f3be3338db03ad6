"""What is kept of an erased user: a digest of their id, and the time."""

import hashlib

from graphrec.store.graph import Graph


def digest_of(user: str) -> str:
    return hashlib.sha256(f"erased user\0{user}".encode()).hexdigest()[:32]


def erasures(graph: Graph) -> dict[str, int]:
    """The time of each erasure in epoch milliseconds, by digest."""
    return dict(graph.read("writes/erasures")[0]["rows"])
