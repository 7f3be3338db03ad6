"""Writing outfits and events. A row that is stored already, unchanged, is skipped."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from graphrec.domain import EVENTS
from graphrec.loaders.sheet import COLUMNS, Sheet
from graphrec.store.graph import Graph, Run, batches


def write_outfits(graph: Graph, sheets: Sequence[Sheet]) -> int:
    """Returns how many outfits were new or changed."""
    outfits: dict[str, tuple[set[str], list[Any]]] = {}
    for sheet in sheets:
        for outfit, item, *facts in _all_columns(sheet):
            items, known = outfits.setdefault(outfit, (set(), facts))
            items.add(item)
            # The creator, time and split may stand on any one of an outfit's rows.
            known[:] = [new if old is None else old for old, new in zip(known, facts, strict=True)]
    rows = [_keyed(key, sorted(items), *facts) for key, (items, facts) in outfits.items()]
    return _write_changed(graph, "outfits", rows)


def write_events(graph: Graph, sheet: Sheet) -> int:
    """Returns how many events were new or changed."""
    rows: dict[str, list[Any]] = {}
    equal_before: Counter[str] = Counter()
    for user, item, outfit, event, at, event_id, order, visit, rating, split in _all_columns(sheet):
        event = event or ("purchase" if item else "like")
        facts = (user, item, outfit, at, order, visit, rating)
        key = event_id
        if key is None:
            # Without the split, so that a row marked anew moves rather than standing twice.
            text = _text(event, *facts)
            key = xxh3_128_hexdigest(f"{text}\x1f{equal_before[text]}".encode())
            equal_before[text] += 1
        relationship = "TEST_EVENT" if split == "test" else EVENTS[event]
        rows[key] = _keyed(key, relationship, *facts, split, event)
    return _write_changed(graph, "events", list(rows.values()))


def write_mentioned(graph: Graph, sheet: Sheet) -> None:
    """Make the users that the sheet names, and the outfits that its events are about."""
    rows = sheet.rows.reindex(columns=list(COLUMNS[sheet.table]))
    held_out = rows.split.eq("test")
    if sheet.table == "outfits":
        held_out = rows.outfit_id.isin(rows.outfit_id[held_out])
    outfits = rows.outfit_id if sheet.table == "interactions" else pd.Series([])
    ids = {
        "users": rows.user_id[~held_out],
        "test_users": rows.user_id[held_out],
        "outfits": outfits,
    }
    for name, column in ids.items():
        for batch in batches(column.dropna().unique().tolist(), name.replace("_", " ")):
            graph.write("import/mentioned", **dict.fromkeys(ids, ()) | {name: batch})


def _all_columns(sheet: Sheet) -> zip:
    absent = [None] * len(sheet.rows)
    columns = (sheet.rows[c].tolist() if c in sheet.rows else absent for c in COLUMNS[sheet.table])
    return zip(*columns, strict=True)


def _text(*facts: object) -> str:
    """Event keys are hashes of this text, so it must stay the same in every release."""
    return "\x1f".join(["" if fact is None else str(fact) for fact in facts])


def _keyed(key: str, *facts: object) -> list[Any]:
    return [key, xxh3_64_intdigest(_text(*facts).encode()) >> 1, *facts]


def _write_changed(graph: Graph, things: str, rows: list[list[Any]]) -> int:
    def write(batch: Sequence[list[Any]], run: Run) -> int:
        [found] = run(f"import/stored_{things}", keys=[row[0] for row in batch])
        stored = dict(found["stored"])
        changed = [row for row in batch if stored.get(row[0]) != row[1]]
        if outdated := [row[0] for row in changed if row[0] in stored]:
            run(f"import/clear_{things}", keys=outdated)
        if changed:
            run(f"import/{things}", rows=changed)
        return len(changed)

    return sum(graph.transaction(partial(write, batch)) for batch in batches(rows, things))
