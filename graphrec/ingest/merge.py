"""What a row changes in a stored item. A person's edit outranks a file, and a file a guess.

An item's `imported` holds a digest of each value as the last import left it, so a value that
differs from it was edited by hand. `manual` lists those fields, and `guessed` the guessed ones.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from xxhash import xxh32_hexdigest

from graphrec.loaders.wear import ANYONE

_NOTHING_KNOWN = (None, "other")


@dataclass
class Change:
    values: dict[str, Any] = field(default_factory=dict)
    marks: dict[str, Any] = field(default_factory=dict)  # The three properties named above.
    kept: list[str] = field(default_factory=list)  # Manual edits that the row disagrees with.


def merge(
    stored: Mapping[str, Any], stated: Mapping[str, Any], guesses: Mapping[str, Any], firm: bool
) -> Change:
    """A guess that is not `firm` comes from a row that says little, and only fills a gap."""
    written = json.loads(stored.get("imported", "{}"))
    manual, guessed = set(stored.get("manual", ())), set(stored.get("guessed", ()))
    wanted = dict(stated)
    guessed -= stated.keys()
    for name, guess in guesses.items():
        emptied = name in stated and stated[name] is None
        replaceable = name in guessed and (firm or stored.get(name) in _NOTHING_KNOWN)
        if emptied or (name not in stated and (replaceable or name not in written)):
            wanted[name] = guess
            guessed.add(name)

    change, none = Change(), _digest(None)
    for name, value in wanted.items():
        current = stored.get(name)
        if name == "audience" and value == ANYONE:
            value = None
        if "imported" in stored and _digest(current) != written.get(name, none):
            manual.add(name)
        # Whatever was edited, a shop that withdraws an item has the last word.
        if name == "available" and value is False and current:
            manual.discard(name)
        if value != current:
            if name in manual:
                change.kept.append(name)
            else:
                change.values[name] = current = value
        written[name] = _digest(current)

    marks = {
        "imported": json.dumps(written, sort_keys=True, separators=(",", ":")),
        "manual": sorted(manual) or None,
        "guessed": sorted(guessed) or None,
    }
    change.marks = {name: mark for name, mark in marks.items() if mark != stored.get(name)}
    return change


def _digest(value: object) -> str:
    return xxh32_hexdigest(repr(value).encode())
