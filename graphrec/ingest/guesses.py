"""Slots and audiences where the files state none, and a summary for the user to check."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from graphrec.domain import AUDIENCES, SLOTS
from graphrec.errors import InputError
from graphrec.loaders.sheet import Sheet
from graphrec.loaders.wear import ANYONE, guess_audience, guess_slot
from graphrec.options import read_toml

FILE_NAME = "categories.toml"
_CHOICES = {"slot": SLOTS, "audience": (*AUDIENCES, ANYONE)}
_EVIDENCE = ["category", "title", "_standard", "_tags", "_audience", "_slot"]

Corrections = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Guess:
    category: str
    slot: str | None  # None where the files state it, as for the audience.
    audience: str | None
    items: int


def load_corrections(path: Path) -> Corrections:
    entries = read_toml(path) if path.exists() else {}
    for category, entry in entries.items():
        if not isinstance(entry, dict) or any(
            v not in _CHOICES.get(k, ()) for k, v in entry.items()
        ):
            raise InputError(
                f'{path}: write "{category}" = {{ slot = "top", audience = "women" }}, with a slot '
                f"of {', '.join(SLOTS)} and an audience of {', '.join(_CHOICES['audience'])}."
            )
    return {category.casefold(): entry for category, entry in entries.items()}


def with_guesses(rows: pd.DataFrame, corrections: Corrections) -> pd.DataFrame:
    """Items with the columns `_slot` and `_audience` in place of the evidence for them."""
    absent = [None] * len(rows)
    slots, audiences = [], []
    for cells in zip(*(rows[c].tolist() if c in rows else absent for c in _EVIDENCE), strict=True):
        category, title, standard, tags, stated, slot = (cell or "" for cell in cells)
        told = corrections.get(category.casefold(), {})
        slots.append(told.get("slot") or slot or guess_slot(category, title, standard, tags))
        audiences.append(told.get("audience") or guess_audience(category, title, stated, tags))
    guessed = {"_slot": slots, "_audience": audiences}
    return rows.drop(columns=_EVIDENCE[2:], errors="ignore").assign(
        **{name: pd.Series(column, rows.index, object) for name, column in guessed.items()}
    )


def summarise(sheets: Iterable[Sheet]) -> list[Guess]:
    counts: Counter[tuple[str, str | None, str | None]] = Counter()
    for sheet in sheets:
        if "category" in sheet.rows or "title" in sheet.rows:
            names = sheet.rows.columns.intersection(["category", *_CHOICES, "_slot", "_audience"])
            for row in sheet.rows[names].to_dict("records"):
                slot = None if row.get("slot") else row["_slot"] or "other"
                audience = None if row.get("audience") else row["_audience"] or ANYONE
                if slot or audience:
                    counts[row.get("category") or "", slot, audience] += 1
    return [Guess(*guess, count) for guess, count in counts.most_common()]
