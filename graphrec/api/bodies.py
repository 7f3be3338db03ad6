"""What requests' bodies are made of, and the limits on them."""

from collections.abc import Hashable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from graphrec.domain import AUDIENCES, SLOTS
from graphrec.loaders.checks import MAX_CATEGORY, MAX_ID
from graphrec.recommend.answers import MAX_GIVEN, MAX_VALUES, Filters

MAX_K = 100
MAX_ROWS = 1_000  # Events, items, sizes or ids in one request.
MAX_LISTS = 50  # In one batch.

Id = Annotated[str, Field(min_length=1, max_length=MAX_ID)]
Ids = Annotated[list[Id], Field(max_length=MAX_ROWS)]
Given = Annotated[tuple[Id, ...], Field(max_length=MAX_GIVEN, description="Items to go with.")]
Name = Annotated[str, Field(min_length=1, max_length=MAX_CATEGORY)]
Price = Annotated[float, Field(ge=0, le=1e12)]
Version = Annotated[int, Field(ge=1, le=10**9)]
Slot = Literal[SLOTS]  # type: ignore[valid-type]
Audience = Literal[AUDIENCES]  # type: ignore[valid-type]


class Body(BaseModel):
    """An unknown field is refused, and so is an id given as a number, which may have lost zeros."""

    model_config = ConfigDict(
        extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @property
    def quick(self) -> bool:
        """Whether the answer is brief arithmetic that can be tried again with no harm."""
        return False

    @property
    def likeness(self) -> Hashable | None:
        """Equal for the bodies that a route can answer together; None for one that goes alone."""
        return None


class Filtering(Body):
    """Which items an answer may hold. All apply before the cut to k."""

    slot: Slot | None = None
    category: Name | None = None
    """Any one level of the item's category, in any letter case."""
    audience: Audience | None = None
    attributes: Annotated[list[Name], Field(max_length=MAX_VALUES)] = []
    """Each as `kind:value`, with a value or its family: `color:navy`."""
    size: Id | Annotated[list[Id], Field(max_length=MAX_VALUES)] | None = None
    """In stock in this size, or in one of these."""
    min_price: Price | None = None
    max_price: Price | None = None
    per_product: Annotated[int, Field(ge=0, le=MAX_K)] | None = None
    """At most so many colors of one product; 0 for any number."""
    exclude: Ids = []
    only: Ids | None = None
    """Rank just these."""
    include_owned: bool = False
    """Keep what the user bought or disliked."""
    outfits: bool = False
    """List whole outfits, which then hold the given items."""


class Ask(Body):
    user: Id | None = None
    """With a storefront key, leave it out: the user token names the user."""
    model: Version | None = None
    """Another version than the live one. Not with a storefront key."""


class FilteredAsk(Ask):
    filters: Filtering | None = None
    reasons: bool = True
    """Without reasons, an answer needs no query and is several times as quick."""

    def chosen_filters(self) -> Filters:
        return Filters(**vars(self.filters)) if self.filters else Filters()
