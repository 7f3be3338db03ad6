"""What an import will write, worked out and checked before it touches the graph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from graphrec.customers import Customers
from graphrec.errors import InputError
from graphrec.ingest.downloads import download, shown
from graphrec.ingest.guesses import Corrections, with_guesses
from graphrec.ingest.rejects import Rejects
from graphrec.loaders.checks import check
from graphrec.loaders.fetch import Network, is_url
from graphrec.loaders.formats import iqon
from graphrec.loaders.markup import plain_if_html
from graphrec.loaders.offers import fold
from graphrec.loaders.reading import Reading, read_all
from graphrec.loaders.sheet import COLUMNS, BadRowsError, Sheet, order_prefix
from graphrec.loaders.vectors import Vectors
from graphrec.progress import examples

MAX_QUANTITY = 100  # Further pieces on one line say nothing more about taste.
_KNOWN = COLUMNS | {
    "offers": (*COLUMNS["items"], "sku", "size", "stock"),
    "counts": COLUMNS["variants"],
    "pairings": ("product_id",),
}


@dataclass(frozen=True)
class Terms:
    """How to import, as the command and the workspace have it."""

    sync: bool = False
    skip_bad_rows: bool = False
    trusted: Sequence[Network] = ()
    corrections: Corrections = field(default_factory=dict)
    customers: Customers = field(default_factory=Customers)
    folder: Path = Path()  # Where vectors and rejected rows go.


@dataclass
class Plan:
    """Sheets whose cells are typed, and None where empty."""

    terms: Terms
    sheets: list[Sheet] = field(default_factory=list)
    vectors: list[Vectors] = field(default_factory=list)
    rejects: Rejects = field(default_factory=Rejects)
    notes: list[str] = field(default_factory=list)

    def of(self, *tables: str) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.table in tables]

    def distinct(self, column: str, *tables: str) -> list[str]:
        return _distinct(s.rows[column] for s in self.of(*tables) if column in s.rows)

    def outfits_from(self, source: str) -> list[Sheet]:
        sheets = (sheet for sheet in self.of("outfits") if "source" in sheet.rows)
        return [sheet for sheet in sheets if sheet.rows.source.eq(source).any()]

    def leave_out_whole_iqon_outfits(self) -> None:
        for sheet in self.of("outfits"):
            if "source" in sheet.rows and (whole := sheet.rows.source.eq(iqon.WHOLE)).any():
                self.sheets = [s for s in self.sheets if s is not sheet]
                self.sheets.append(replace(sheet, rows=sheet.rows[~whole]))
                self.notes.append(
                    f"Beside IQON3000's split, {sheet.file.name} only describes items: "
                    "its outfits would give away the test pairs."
                )

    def counts(self) -> dict[str, int]:
        items = [s.rows for s in self.of("items")]
        products = (rows.get("product_id", rows.item_id).fillna(rows.item_id) for rows in items)
        lists = [partners for sheet in self.of("pairings") for partners in sheet.rows._partners]
        return {
            "items": len(self.distinct("item_id", "items")),
            "products": len(_distinct(products)),
            "variants": sum(len(sheet.rows) for sheet in self.of("variants")),
            "outfits": len(self.distinct("outfit_id", "outfits")),
            "pairings": sum(len(partners.splitlines()) for partners in lists if partners),
            "interactions": sum(len(sheet.rows) for sheet in self.of("interactions")),
            "vectors": sum(len(vectors.ids) for vectors in self.vectors),
        }


def plan_import(
    paths: Sequence[str | Path], mapping: str | None, terms: Terms | None = None
) -> Plan:
    plan = Plan(terms or Terms())
    reading = _read(paths, mapping, plan.terms)
    plan.vectors = reading.vectors
    plan.rejects.faults += reading.faults
    if reading.passed_over:
        plan.notes.append(f"Passed over: {examples(reading.passed_over)}. Name a file to read it.")
    reading.sheets.sort(key=_turn)
    while reading.sheets:  # Each is let go as soon as it is checked.
        add_sheet(plan, reading.sheets.pop(0))
    if plan.rejects.faults and not plan.terms.skip_bad_rows:
        remedy = "Nothing was imported. Correct these rows, or add --skip-bad-rows"
        raise BadRowsError(plan.rejects.faults, remedy)
    _check_event_ids(plan)
    if plan.outfits_from(iqon.SPLIT):
        plan.leave_out_whole_iqon_outfits()
    return plan


def _check_event_ids(plan: Plan) -> None:
    """A later event replaces one of the same id, so files that count from 1 would lose rows."""
    sheets = [s for s in plan.of("interactions") if "event_id" in s.rows and not s.orders]
    if len(sheets) < 2:
        return
    facts = ["event_id", "user_id", "item_id", "outfit_id", "event"]
    events = pd.concat({n: s.rows.reindex(columns=facts) for n, s in enumerate(sheets)})
    ids = events.dropna(subset="event_id").astype(object).fillna("").drop_duplicates().event_id
    if ids.duplicated().any():
        number, line = ids.duplicated().idxmax()
        raise InputError(
            f"{sheets[number].file.name}, line {line}: another file gives this event_id to another "
            "event. Make the ids unique across the files, or leave the column out."
        )


def _turn(sheet: Sheet) -> tuple[bool, ...]:
    """An inventory has the last word on stock, and test rows fill only the gaps left by all."""
    is_test = sheet.fills_gaps and sheet.file.name.lower().startswith("test")
    return sheet.fills_gaps, is_test, sheet.table == "counts"


def _read(paths: Sequence[str | Path], mapping: str | None, terms: Terms) -> Reading:
    with TemporaryDirectory() as scratch:
        local, urls = [], {}
        for number, path in enumerate(map(str, paths)):
            if is_url(path):
                local.append(download(path, Path(scratch, str(number)), terms.trusted))
                urls[local[-1]] = shown(path)
            else:
                local.append(Path(path))
        return read_all(local, mapping, urls)


def add_sheet(plan: Plan, sheet: Sheet) -> None:
    """Check a sheet of text, and add its sound rows to the plan."""
    plan.notes += sheet.notes
    sheet = replace(sheet, rows=_prepared(sheet, plan))
    rows, faults = check(sheet)
    sheet = plan.rejects.sound_part(sheet, rows, faults)
    if sheet.table == "interactions":
        sheet = _piece_by_piece(sheet, plan.notes)
    for part in fold(sheet) if sheet.table in ("offers", "counts") else [sheet]:
        rows = part.rows
        if part.fills_gaps:
            rows = rows[~rows.item_id.isin(plan.distinct("item_id", "items"))]
        if part.table == "items":
            rows = with_guesses(rows.drop_duplicates("item_id"), plan.terms.corrections)
        plan.sheets.append(replace(part, rows=rows))


def _prepared(sheet: Sheet, plan: Plan) -> pd.DataFrame:
    """An item's further text columns become its details; other unknown columns are left out."""
    rows, is_item = sheet.rows, sheet.table in ("items", "offers")
    further = [c for c in rows if c not in _KNOWN[sheet.table] and not c.startswith("_")]
    wordy = [column for column in further if is_item and _is_wordy(rows[column])]
    if wordy:
        texts = rows[["details", *wordy] if "details" in rows else wordy].to_numpy().tolist()
        details = ["\n".join(filter(None, cells)) for cells in texts]
        rows = rows.assign(details=pd.Series(details, rows.index, "str"))
    if unused := [column for column in further if column not in wordy]:
        plan.notes.append(f"Columns of {sheet.file.name} that were not used: {examples(unused)}.")
    if "description" in rows:
        rows = rows.assign(description=plain_if_html(rows.description))
    if "user_id" in rows and rows.user_id.str.contains("@", regex=False).any():
        hashed = {user: plan.terms.customers.user_id(user) for user in rows.user_id.unique()}
        rows = rows.assign(user_id=rows.user_id.map(hashed).astype("str"))
    return rows.drop(columns=further)


def _piece_by_piece(sheet: Sheet, notes: list[str]) -> Sheet:
    """A line with a quantity of two is two events."""
    rows = sheet.rows
    if "quantity" not in rows:
        return sheet
    quantities = np.array([1 if n is None else n for n in rows.quantity.tolist()], dtype=np.int64)
    if "event" in rows:  # Only a purchase is counted in pieces.
        quantities[(rows.event.notna() & rows.event.ne("purchase")).to_numpy()] = 1
    if returns := (quantities <= 0).sum():
        notes.append(f"Rows with a quantity of 0 or less, which are no purchases: {returns:,}.")
    if "event_id" in rows:  # An event with an id of its own is one event.
        quantities = np.where(rows.event_id.notna(), quantities.clip(max=1), quantities)
    rows = rows.iloc[np.repeat(np.arange(len(rows)), quantities.clip(0, MAX_QUANTITY))]
    rows = rows.drop(columns="quantity")
    if not sheet.orders:
        return replace(sheet, rows=rows)
    numbers = rows.groupby("order_id").cumcount() + 1
    ids = [f"{order_prefix(order)}{n}" for order, n in zip(rows.order_id, numbers, strict=True)]
    rows = rows.assign(event_id=pd.Series(ids, rows.index, object))
    return replace(
        sheet, rows=rows, orders={**sheet.orders, **rows.order_id.value_counts().to_dict()}
    )


def _is_wordy(column: pd.Series) -> bool:
    return (column.str.contains(r"[^\x00-@]") & ~column.str.contains("://", regex=False)).any()


def _distinct(columns: Iterable[pd.Series]) -> list[str]:
    return sorted({value for column in columns for value in column.dropna().unique()})
