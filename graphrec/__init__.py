"""graphrec: what goes with what, for whom, and why."""

from graphrec.errors import DatabaseError, GraphrecError, InputError, ModelError, NotFoundError
from graphrec.loaders.subgraph import Subgraph
from graphrec.recommend.answers import Filters
from graphrec.shop import Shop

__all__ = [
    "DatabaseError",
    "Filters",
    "GraphrecError",
    "InputError",
    "ModelError",
    "NotFoundError",
    "Shop",
    "Subgraph",
]
