"""Typed option groups: frozen dataclasses filled from TOML, the environment or `key=value`."""

import dataclasses
import difflib
import math
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from graphrec.errors import InputError

Group = TypeVar("Group")

_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error


def override(group: Group, values: Mapping[str, object], origin: str) -> Group:
    """A copy of `group` with `values` applied. Each takes the type of the field's default."""
    defaults = vars(type(group)())
    changes = {}
    for key, value in values.items():
        if key not in defaults:
            close = difflib.get_close_matches(key, defaults, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Known: {', '.join(defaults)}."
            raise InputError(f"{origin}: there is no setting {key!r}. {hint}")
        kind = type(defaults[key])
        if isinstance(value, list | dict):
            raise InputError(f"{origin}: {key} must be {_WANTED[kind]}, not a list or a table.")
        try:
            changes[key] = _SWITCHES[str(value).lower()] if kind is bool else kind(str(value))
        except (KeyError, ValueError):
            raise InputError(f"{origin}: {key} must be {_WANTED[kind]}, not {value!r}.") from None
    return dataclasses.replace(group, **changes)  # type: ignore[type-var]


def require_range(group: object, low: float, high: float = math.inf, *, keys: str) -> None:
    """Refuse the group unless each of the space-separated `keys` lies in [low, high]."""
    for key in keys.split():
        value = getattr(group, key)
        if not (low <= value <= high and math.isfinite(value)):
            wanted = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            raise InputError(f"{key} must be {wanted}, not {value}.")
