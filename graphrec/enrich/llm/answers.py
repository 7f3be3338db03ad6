"""Finding the answer in what a model wrote: fenced, wrapped in prose, or cut off."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

_LONGEST = 20_000  # Characters read of one reply: several times any honest answer.
_MOST_OBJECTS = 8
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_NUMBER = re.compile(r"-?(?:\d+(?:\.\d+)?|\.\d+)", re.ASCII)
_LEADING_DECIMAL = re.compile(r"[\s*`\"]*([01]\.\d+)(?![\d/%e])", re.ASCII)


def find_members(text: str, wanted: Collection[str]) -> tuple[dict[str, Any], bool]:
    """The `wanted` members of the first JSON object that has any, and whether it was closed."""
    text = _THOUGHTS.sub("", text)[:_LONGEST]
    for brace in islice(re.finditer(r"\{", text), _MOST_OBJECTS):
        members, closed = _decode(text[brace.start() :])
        named = {re.sub(r"[ -]", "_", key.lower()): value for key, value in members.items()}
        if found := {key: named[key] for key in wanted if key in named}:
            return found, closed
    return {}, False


def as_score(value: object) -> float | None:
    """A rating in [0, 1], or None for anything else."""
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value <= 1 else None


def find_score(text: str, cut_off: bool) -> float | None:
    """The rating in an answer that should be one number; None where that is in doubt."""
    text = _THOUGHTS.sub("", text)
    if leading := _LEADING_DECIMAL.match(text):
        return None if cut_off and leading.end() == len(text) else as_score(leading[1])
    numbers = _NUMBER.findall(text)
    return as_score(numbers[0]) if len(numbers) == 1 and not cut_off else None


def _decode(text: str) -> tuple[dict[str, Any], bool]:
    for attempt, candidate in enumerate(_repairs(text)):
        try:
            return json.JSONDecoder().raw_decode(candidate)[0], attempt == 0
        except (ValueError, RecursionError):
            continue
    return {}, False


def _repairs(text: str) -> Iterator[str]:
    """The text as it is, then closed after ever fewer members."""
    yield text
    if not text[-1].isdigit():  # A final 0.8 may be the start of 0.85.
        yield text + "}"
    for comma in reversed(list(re.finditer(",", text))):
        yield text[: comma.start()] + "}"
