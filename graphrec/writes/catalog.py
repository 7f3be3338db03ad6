"""`Shop.catalog`: changing items, stock and outfits, each in one transaction.

None of this takes the workspace's lock, so none of it waits for `train`.
"""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from graphrec.domain import AUDIENCES, KINDS, SLOTS
from graphrec.enrich.vocabulary import canonical, family_of
from graphrec.errors import InputError
from graphrec.ingest import items, stock
from graphrec.ingest.merge import Change
from graphrec.ingest.photos import keep_photos
from graphrec.ingest.plan import Terms
from graphrec.ingest.step import terms_of
from graphrec.loaders.wear import ANYONE
from graphrec.progress import examples
from graphrec.store.changes import Changes, publish, publish_with
from graphrec.store.graph import Row, Run
from graphrec.writes.ids import checked_id, checked_text, require_items
from graphrec.writes.outfits import Outfits
from graphrec.writes.rows import Given, sheets_of


@dataclass(frozen=True)
class Written:
    changed: int  # Items that were new or different.
    notes: list[str]  # Photos that could not be had, and manual edits that were kept.


class Catalog(Outfits):
    def put_items(self, rows: Sequence[Given]) -> Written:
        """Add or update items, given with the columns of items.csv. Other fields stay."""
        terms = terms_of(self._workspace, sync=False, skip_bad_rows=False)
        sheets = sheets_of("items", rows, terms)
        images = list({image for sheet in sheets for image in items.images_of(sheet) if image})
        digests, notes = keep_photos(images, None, self._workspace.photos, terms.trusted)

        def write(run: Run) -> tuple[Changes, Written]:
            changed, kept, labels, new_content = set(), [], [], False
            for sheet in sheets:
                changes = items.apply_edits(
                    list(items.edits_of(sheet, digests, relists=False)), run
                )
                changed |= {item for item, change in changes.items() if change.values}
                kept += [f"{name} of {item}" for item, c in changes.items() for name in c.kept]
                new_content |= any(map(items.changes_content, changes.values()))
                labels += [
                    (row["item_id"], kind, canonical(kind, row[kind] or ""))
                    for row in sheet.rows.to_dict("records")
                    for kind in KINDS
                    if row["item_id"] in changes and kind in changes[row["item_id"]].values
                ]
            _set_attributes(run, labels, "catalog", "column")
            if new_content:
                _note_new_content(run)
            said = [f"Manual edits kept ({len(kept):,}): {examples(kept)}."] if kept else []
            return Changes(items=changed), Written(len(changed), notes + said)

        return publish_with(self._workspace, write, repeatable=True)

    def set_stock(self, rows: Sequence[Given]) -> None:
        """Rows of item_id, and `stock` or `available`: of one size with its `sku`, else of all."""
        sheets = sheets_of("variants", rows, Terms())
        given = [row for sheet in sheets for row in items.variant_rows(sheet)]
        sizes, wholes = list[Row](), list[Row]()
        for row in given:
            (wholes if row["properties"].pop("_whole", None) else sizes).append(row)
        edits: dict[str, Callable[[Row], Change]]
        edits = dict.fromkeys(stock.counted_items(sizes), stock.left_to_sizes)
        edits |= {row["item"]: partial(stock.whole_stock, _in_stock(row)) for row in wholes}
        ids = [row["item"] for row in given]

        def write(run: Run) -> tuple[Changes, None]:
            require_items(run, ids)
            sized = run("writes/one_size", ids=ids)[0]["ids"] if wholes else []
            run("import/variants", rows=sizes + [row for row in wholes if row["item"] in sized])
            items.apply_edits(list(edits.items()), run)
            return Changes(items=set(ids)), None

        publish_with(self._workspace, write, repeatable=True)

    def hide(self, id: str, hidden: bool = True) -> None:
        """Keep an item out of every list whatever imports say, or end that."""

        def write(run: Run) -> Changes:
            require_items(run, [checked_id("id", id)])
            run("writes/hide_item", id=id, hidden=bool(hidden))
            return Changes(items=[id])

        publish(self._workspace, write)

    def remove_item(self, id: str) -> None:
        """Delete an item and the events on it. `hide` keeps what they teach."""

        def write(run: Run) -> Changes:
            require_items(run, [checked_id("id", id)])
            [gone] = run("writes/remove_item", id=id)
            return Changes(gone["users"], [id], rules=True, outfits=True)

        publish(self._workspace, write)

    def correct(
        self,
        id: str,
        *,
        slot: str | None = None,
        audience: str | None = None,
        attributes: Mapping[str, str | None] | None = None,
    ) -> None:
        """Set what no import or enrich replaces. An attribute of None takes a correction back."""
        properties: dict[str, str | None] = {}
        if slot is not None:
            properties["slot"] = _one_of("slot", slot, SLOTS)
        if audience is not None:
            _one_of("audience", audience, (*AUDIENCES, ANYONE))
            properties["audience"] = None if audience == ANYONE else audience
        names = {kind: _value(kind, raw) for kind, raw in (attributes or {}).items()}

        def write(run: Run) -> Changes:
            require_items(run, [checked_id("id", id)])
            run("writes/correct_item", id=id, properties=properties)
            run("writes/drop_manual", id=id, kinds=list(names))
            _set_attributes(run, [(id, k, name) for k, name in names.items() if name], "manual")
            _note_new_content(run)
            return Changes(items=[id])

        publish(self._workspace, write)


def _in_stock(row: Row) -> bool:
    count, available = (row["properties"].get(name) for name in ("stock", "available"))
    if count is None and available is None:
        raise InputError(f"Give the stock of {row['item']!r}, or whether it is available.")
    return count > 0 if available is None else available


def _set_attributes(
    run: Run, labels: Sequence[tuple[str, str, str | None]], source: str, method: str | None = None
) -> None:
    rows = [
        {"item": item, "kind": kind, "name": name, "source": source, "method": method}
        | {"family": name and family_of(kind, name)}
        for item, kind, name in labels
    ]
    if rows:
        run("enrich/attributes", rows=rows)
        run("writes/families", rows=rows)


def _note_new_content(run: Run) -> None:
    """`catalog` makes the attributes stale, and `to_score` has a server score the new items."""
    run("schema/set_state", properties=dict.fromkeys(("catalog", "to_score"), uuid.uuid4().hex))


def _value(kind: str, raw: str | None) -> str | None:
    _one_of("An attribute's kind", kind, KINDS)
    if not raw:
        return None
    if name := canonical(kind, checked_text(kind, raw)):
        return name
    raise InputError(f"{raw[:60]!r} is no {kind}. Give another value.")


def _one_of(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}.")
    return value
