"""The terms of a call: its question, its reply, and the ways in which it fails."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Protocol

PHOTO_TOKENS = 300  # Providers differ widely; this is typical of a small photo.

# Chat templates mark a change of speaker with <|...|> or [...], which data must not imitate.
_MARKUP = str.maketrans({"<": "\\u003c", "[": "\\u005b"})


@dataclass(frozen=True)
class Question:
    instructions: str
    example: tuple[str, str]  # An earlier turn: without one, small models repeat the question.
    text: str
    sampling: dict[str, float]
    token_limit: int
    expected_tokens: int
    schema: dict[str, Any] | None = None
    photo: str = ""  # A digest: the photo itself is read only while its call is in flight.

    @property
    def input_tokens(self) -> int:
        """A guess that needs no tokenizer: lists and JSON take about a token per 3.5 bytes."""
        written = "".join([self.instructions, *self.example, self.text, json.dumps(self.schema)])
        return round(len(written.encode()) / 3.5) + (PHOTO_TOKENS if self.photo else 0)


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    refused: bool = False
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Reading:
    """What a reply is worth: the cache entries that it yields, even if it is incomplete."""

    entries: dict[str, bytes]
    complete: bool
    progress: bool = False  # Though incomplete, it leaves less to ask next time.


class Call(Protocol):
    @property
    def key(self) -> str: ...

    def question(self) -> Question: ...

    def read(self, reply: Reply) -> Reading: ...


class CallError(Exception):
    """One question stays open. `cause` is a few words to count by; the message has the remedy."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class PassingError(CallError):
    """A failure that another try may get past."""

    def __init__(self, cause: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(cause, message)
        self.retry_after = retry_after


class RephraseError(Exception):
    """The server refused an optional parameter, which the next request will do without."""


class StopError(Exception):
    """No further call can succeed, or none is allowed."""


def quote(text: str) -> str:
    """Catalogue text as a JSON string, so that it stays data inside a prompt."""
    return json.dumps(text, ensure_ascii=False).translate(_MARKUP)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """An object of exactly these properties, as OpenAI's strict mode requires."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
