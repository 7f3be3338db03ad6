"""Types for what forms send."""

from typing import Annotated

import pydantic
from fastapi import Form

Field = Annotated[str, Form()]
Fields = Annotated[list[str], Form()]

# A form sends a number that was left blank as empty text.
Price = Annotated[
    Annotated[float, pydantic.Field(ge=0, allow_inf_nan=False)] | None,
    pydantic.BeforeValidator(lambda text: text or None),
]
