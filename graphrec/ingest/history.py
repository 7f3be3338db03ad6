"""Writing outfits and events. A row that is stored already, unchanged, is skipped."""

from collections.abc import Sequence
from string import digits
from typing import Any

import numpy as np
import pandas as pd
from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest, xxh32_intdigest

from graphrec.domain import EVENTS
from graphrec.errors import InputError
from graphrec.loaders.sheet import PIECE, Sheet, order_prefix
from graphrec.store.graph import Graph, Run, batches

_OUTFIT = ("outfit_id", "item_id", "user_id", "created_at", "split", "source")
_EVENT = ("user_id", "item_id", "outfit_id", "timestamp", "order_id", "visit_id", "rating")
_DAY_MS = 86_400_000


def write_outfits(graph: Graph, sheets: Sequence[Sheet]) -> int:
    """Returns how many outfits were new or changed."""
    outfits: dict[str, tuple[set[str], list[Any]]] = {}
    for sheet in sheets:
        for outfit, item, *facts in _columns(sheet.rows, _OUTFIT):
            items, known = outfits.setdefault(outfit, (set(), facts))
            items.add(item)
            # The creator, time and split may stand on any one of an outfit's rows.
            known[:] = [new if old is None else old for old, new in zip(known, facts, strict=True)]
    rows = [
        keyed(key, sorted(items), *facts, source or "catalog")
        for key, (items, [*facts, source]) in outfits.items()
    ]
    return sum(_write_changed(graph, "outfits", batch) for batch in batches(rows, "outfits"))


def write_events(graph: Graph, sheet: Sheet) -> int:
    """Returns how many events were new or changed. Only one batch of them is built at a time."""
    rows = sheet.rows
    usual = np.full(len(rows), "like", object)
    if "item_id" in rows:
        usual[rows.item_id.notna().to_numpy()] = "purchase"
    events = np.where(rows.event.isna(), usual, rows.event) if "event" in rows else usual
    rows = rows.assign(event=pd.Series(events, rows.index, object))
    # Without the split or the match, so that a row marked or matched anew moves to its place.
    hashed = ["_given" if name == "item_id" and "_given" in rows else name for name in _EVENT]
    alike = rows.columns.intersection(["event", "event_id", *hashed]).tolist()
    equal_before = rows.groupby(alike, dropna=False, sort=False).cumcount().to_numpy()
    rows = rows.assign(equal_before=equal_before, position=_positions(rows))
    order = rows.position.to_numpy().argsort(kind="stable")
    changed, recorded = 0, _recorded(graph, rows)
    # Hashed keys never repeat, so a shop's first file of events has nothing to be compared with.
    all_new = "event_id" not in rows and not graph.read("import/any_events")[0]["found"]
    for places in batches(range(len(rows)), "events"):
        batch = _event_rows(rows.iloc[order[places]], hashed)
        if all_new:
            graph.write("import/events", rows=batch)
            changed += len(batch)
        else:
            twins = [recorded[row[3], row[0]] for row in batch if (row[3], row[0]) in recorded]
            changed += _write_changed(graph, "events", batch, twins)
    return changed


def _positions(rows: pd.DataFrame) -> np.ndarray:
    """A number of each row's day and user, which orders the writes and begins the keys.

    A batch then fills one stretch of the keys' index, however large that is, and meets each of its
    users once. Like `_text`, it must stay the same in every release.
    """
    codes, users = pd.factorize(rows.user_id)
    of_users = np.array([xxh32_intdigest(user.encode()) for user in users], np.int64)
    times = rows.reindex(columns=["timestamp"]).timestamp.to_numpy(float, na_value=0)
    return (times // _DAY_MS).astype(np.int64) % 2**16 << 32 | of_users[codes]


def _event_rows(rows: pd.DataFrame, hashed: list[str]) -> list[list[Any]]:
    """For import/events. Of the rows with one event id, the last counts."""
    said = _columns(rows, ("event", *hashed, "equal_before"))
    cells, batch = _columns(rows, ("position", "event_id", "event", "split", *_EVENT)), {}
    for told, (position, key, event, split, *facts) in zip(said, cells, strict=True):
        key = key or f"{position:012x}{xxh3_128_hexdigest(_text(told)):.20}"
        relationship = "TEST_EVENT" if split == "test" else EVENTS[event]
        batch[key] = keyed(key, relationship, *facts, split, event)
    return list(batch.values())


def withdraw_pieces(graph: Graph, sheet: Sheet) -> int:
    """Remove the purchases that the sheet's orders no longer have, and return how many."""
    rows = [[order, order_prefix(order), pieces] for order, pieces in sheet.orders.items()]
    parts = batches(rows, "orders")
    removed = sum(graph.write("import/withdraw_pieces", rows=part)[0]["removed"] for part in parts)
    recorded = graph.read("import/recorded_pieces", start=PIECE)[0]["rows"] if rows else []
    sizes, keys = {order_prefix(order): pieces for order, pieces in sheet.orders.items()}, []
    for event_id, key in recorded:
        start = event_id.rstrip(digits)
        if start in sizes and int(event_id.removeprefix(start) or 0) > sizes[start]:
            keys.append(key)
    for batch in batches(keys, "orders"):
        graph.write("import/clear_events", keys=batch)
    return removed + len(keys)


def require_own_ids(graph: Graph, sheet: Sheet) -> None:
    """An event replaces the stored one with its id. That may change its user, or what it is about.

    If both differ, it is another event: ids that count from 1 each night, or for each user.
    """
    if "event_id" not in sheet.rows or sheet.orders:
        return
    rows = sheet.rows[sheet.rows.event_id.notna()]
    for places in batches(range(len(rows)), "event ids"):
        part = rows.iloc[list(places)]
        [found] = graph.read("import/stored_events", keys=part.event_id.tolist(), ends=True)
        stored = {key: ends for key, *ends in found["stored"]}
        cells = _columns(part, ("event_id", "user_id", "item_id", "outfit_id"))
        for line, (key, user, item, outfit) in zip(part.index, cells, strict=True):
            if key in stored and user not in stored[key][0] and (item or outfit) != stored[key][1]:
                raise InputError(
                    f"{sheet.file.name}, line {line}: this event_id is that of another user's "
                    "event, so no event was imported. Make the ids unique across all imports, or "
                    "leave the column out."
                )


def write_mentioned(graph: Graph, sheet: Sheet) -> None:
    """Make the users that the sheet names, and the outfits that its events are about."""
    rows = sheet.rows.reindex(columns=["user_id", "outfit_id", "split"])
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


def _recorded(graph: Graph, rows: pd.DataFrame) -> dict[tuple[str, str], str]:
    """By user and event id, the keys of the events that were recorded one at a time."""
    users = rows.user_id[rows.event_id.notna()].unique().tolist() if "event_id" in rows else []
    return {
        (user, event_id): key
        for batch in batches(users, "events")
        for user, event_id, key in graph.read("import/recorded_events", users=batch)[0]["rows"]
    }


def _columns(rows: pd.DataFrame, names: Sequence[str]) -> zip:
    absent = [None] * len(rows)
    return zip(*(rows[name].tolist() if name in rows else absent for name in names), strict=True)


def _text(facts: Sequence[object]) -> bytes:
    """Event keys are hashes of this text, so it must stay the same in every release."""
    return "\x1f".join(["" if fact is None else str(fact) for fact in facts]).encode()


def keyed(key: str, *facts: object) -> list[Any]:
    """A row for import/events or import/outfits: the key, a digest of the facts, and the facts."""
    return [key, xxh3_64_intdigest(_text(facts)) >> 1, *facts]


def _write_changed(
    graph: Graph, things: str, batch: Sequence[list[Any]], replaced: Sequence[str] = ()
) -> int:
    def write(run: Run) -> int:
        [found] = run(f"import/stored_{things}", keys=[row[0] for row in batch], ends=False)
        stored = dict(found["stored"])
        changed = [row for row in batch if stored.get(row[0]) != row[1]]
        if outdated := [*replaced, *(row[0] for row in changed if row[0] in stored)]:
            run(f"import/clear_{things}", keys=outdated)
        if changed:
            run(f"import/{things}", rows=changed)
        return len(changed)

    return graph.transaction(write)
