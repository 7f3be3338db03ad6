"""Bad rows: what is left without them, and a file of them for the user."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from graphrec.loaders.sheet import BadRow, Sheet
from graphrec.loaders.spreadsheet import save_csv

FILE_NAME = "rejects.csv"


@dataclass
class Rejects:
    faults: list[BadRow] = field(default_factory=list)
    item_ids: set[str] = field(default_factory=set)  # Still listed, so a sync must not hide them.
    _with_item_id: set[tuple[str, int]] = field(default_factory=set)
    _cells: dict[tuple[str, int], dict[str, str]] = field(default_factory=dict)
    _companions: list[BadRow] = field(default_factory=list)

    def sound_part(self, text: Sheet, rows: pd.DataFrame, faults: list[BadRow]) -> Sheet:
        """The sheet with its typed `rows`, less the bad ones."""
        self.faults += faults
        label = text.file.label
        if not any(fault.file == label for fault in self.faults):
            return replace(text, rows=rows)
        bad = rows.index.isin([fault.line for fault in faults])
        # Part of an outfit or an order would pass for the whole of it.
        whole = "outfit_id" if text.table == "outfits" else "order_id" if text.orders else None
        broken = set(rows[whole][bad].dropna()) if whole else set()
        if whole:
            along = rows[whole].isin(broken).to_numpy() & ~bad
            cause = f"another row with this {whole} is bad"
            self._companions += [BadRow(label, line, cause) for line in rows.index[along]]
            bad |= along
        if text.table in ("items", "offers"):
            self.item_ids.update(ids := rows.item_id[bad].dropna())
            self._with_item_id.update((label, line) for line in ids.index)
        shown = text.rows.loc[bad, [name for name in text.rows if not name.startswith("_")]]
        for line, cells in zip(shown.index, shown.to_dict("records"), strict=True):
            self._cells[label, line] = cells
        orders = {order: count for order, count in text.orders.items() if order not in broken}
        return replace(text, rows=rows[~bad], orders=orders, whole_products=False)

    def lack_an_id(self, catalogue: Iterable[Sheet]) -> bool:
        """Whether one of these sheets' files has a bad row whose item cannot be told."""
        labels = {sheet.file.label for sheet in catalogue}
        places = {(fault.file, fault.line) for fault in self.faults if fault.file in labels}
        return bool(places - self._with_item_id)

    def rows(self) -> pd.DataFrame:
        """Only the columns that graphrec reads, so that no customer's details are copied."""
        causes = defaultdict(list)
        for fault in sorted({*self.faults, *self._companions}):
            causes[fault.file, fault.line].append(fault.cause)
        return pd.DataFrame(
            {"file": file, "line": line, "cause": "; ".join(why)}
            | self._cells.get((file, line), {})
            for (file, line), why in causes.items()
        )

    def save(self, folder: Path) -> str:
        """Returns a note for the user."""
        rows = self.rows()
        save_csv(rows, folder / FILE_NAME)
        return f"Bad rows left out: {len(rows):,}. They are in {folder / FILE_NAME}."
