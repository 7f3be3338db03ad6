"""What an import tells the user."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from graphrec.ingest.guesses import Guess, summarise
from graphrec.ingest.plan import Plan
from graphrec.loaders.sheet import Sheet

_SAMPLE = 10
_TIMES = ("listed_at", "created_at", "timestamp")


@dataclass(frozen=True)
class Part:
    """One table of one file."""

    file: str
    format: str
    table: str
    rows: int
    sample: list[dict[str, object]]  # Its first rows, as they were understood.


@dataclass(frozen=True)
class ImportReport:
    read: dict[str, int]  # What the files hold.
    changed: dict[str, int]  # Of that, how much was new or different. Empty for a dry run.
    notes: list[str]
    guesses: list[Guess]
    parts: list[Part]


def report_on(plan: Plan, changed: dict[str, int], notes: list[str]) -> ImportReport:
    parts = [Part(s.file.name, s.format, s.table, len(s.rows), _sample(s)) for s in plan.sheets]
    return ImportReport(plan.counts(), changed, notes, summarise(plan.of("items")), parts)


def iso_time(milliseconds: int) -> str:
    return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)).isoformat()


def _sample(sheet: Sheet) -> list[dict[str, object]]:
    rows = []
    for cells in sheet.rows.head(_SAMPLE).to_dict("records"):
        row: dict[str, object] = {}
        # What is stated comes before a guess of the same name.
        for name in sorted(cells, key=lambda name: (name.startswith("_"), _place(name), name)):
            if (value := cells[name]) is not None:
                row.setdefault(name.lstrip("_"), iso_time(value) if name in _TIMES else value)
        rows.append(row)
    return rows


def _place(name: str) -> int:
    return 0 if name.endswith("_id") else 1 if name == "title" else 2
