"""Nested dataclasses of arrays, to and from the flat entries of a file."""

from collections import defaultdict
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse

from graphrec.model.evidence import Matrix

_NESTING = ":"


def flattened(name: str, value: Any) -> dict[str, Any]:
    """Arrays get an entry each, and whatever holds none stays whole, as JSON."""
    if issparse(value):
        parts = {part: getattr(value, part) for part in ("data", "indices", "indptr", "shape")}
    elif is_dataclass(value):
        parts = {part.name: getattr(value, part.name) for part in fields(value)}
    elif isinstance(value, dict) and any(map(_holds_arrays, value.values())):
        parts = value
    else:
        return {name: value}
    prefix = name and name + _NESTING
    return {
        k: v for part, inner in parts.items() for k, v in flattened(prefix + part, inner).items()
    }


def nested(entries: dict[str, Any]) -> dict[str, Any]:
    """Dictionaries in place of the dataclasses, with the sparse matrices put together again."""
    whole, parts = {}, defaultdict[str, dict[str, Any]](dict)
    for key, entry in entries.items():
        name, _, rest = key.partition(_NESTING)
        if rest:
            parts[name][rest] = entry
        else:
            whole[name] = entry
    return whole | {name: _matrix(p) if "indptr" in p else nested(p) for name, p in parts.items()}


def _holds_arrays(value: Any) -> bool:
    return isinstance(value, np.ndarray) or is_dataclass(value)


def _matrix(parts: dict[str, Any]) -> Matrix:
    matrix = Matrix((parts["data"], parts["indices"], parts["indptr"]), shape=tuple(parts["shape"]))
    matrix.check_format()
    return matrix
