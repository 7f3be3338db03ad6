"""What users have done, as of this moment."""

from collections.abc import Sequence
from typing import NamedTuple


class Activity(NamedTuple):
    """One user's items, by id. Each list has an item once, and the newest last."""

    bought: Sequence[str] = ()
    liked: Sequence[str] = ()  # Or put in the cart.
    viewed: Sequence[str] = ()
    disliked: Sequence[str] = ()
