"""What an import will write, worked out and checked before it touches the graph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from graphrec.loaders.checks import BadRowsError, check
from graphrec.loaders.reading import read_sheets
from graphrec.loaders.sheet import COLUMNS, Sheet
from graphrec.progress import examples


@dataclass
class Plan:
    """Sheets whose cells are typed, and None where empty."""

    sheets: list[Sheet]
    notes: list[str] = field(default_factory=list)

    def of(self, *tables: str) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.table in tables]

    def distinct(self, column: str, *tables: str) -> list[str]:
        return _distinct(s.rows[column] for s in self.of(*tables) if column in s.rows)

    def counts(self) -> dict[str, int]:
        return {
            "items": len(self.distinct("item_id", "items")),
            "variants": sum(len(sheet.rows) for sheet in self.of("variants")),
            "outfits": len(self.distinct("outfit_id", "outfits")),
            "interactions": sum(len(sheet.rows) for sheet in self.of("interactions")),
        }


def plan_import(paths: Sequence[Path], mapping: str | None) -> Plan:
    sheets, unread = read_sheets(paths, mapping)
    plan, faults = Plan([]), []
    if unread:
        plan.notes.append(f"Passed over: {examples([path.name for path in unread])}.")
    for sheet in sorted(sheets, key=lambda sheet: sheet.fills_gaps):
        rows, bad = check(Sheet(sheet.table, sheet.path, _known_columns(sheet, plan.notes)))
        faults += bad
        if sheet.fills_gaps:
            rows = rows[~rows.item_id.isin(plan.distinct("item_id", "items"))]
        plan.sheets.append(Sheet(sheet.table, sheet.path, rows))
    if faults:
        raise BadRowsError(faults)
    return plan


def _known_columns(sheet: Sheet, notes: list[str]) -> pd.DataFrame:
    """An item's further text columns become its details; other unknown columns are left out."""
    rows = sheet.rows
    further = [column for column in rows if column not in COLUMNS[sheet.table]]
    wordy = [column for column in further if sheet.table == "items" and _is_wordy(rows[column])]
    if wordy:
        texts = rows[["details", *wordy] if "details" in rows else wordy].to_numpy().tolist()
        rows = rows.assign(details=["\n".join(filter(None, cells)) for cells in texts])
    if unused := [column for column in further if column not in wordy]:
        notes.append(f"Columns of {sheet.path.name} that were not used: {examples(unused)}.")
    return rows.drop(columns=further)


def _is_wordy(column: pd.Series) -> bool:
    return (column.str.contains(r"[^\x00-@]") & ~column.str.contains("://", regex=False)).any()


def _distinct(columns: Iterable[pd.Series]) -> list[str]:
    return sorted({value for column in columns for value in column.dropna().unique()})
