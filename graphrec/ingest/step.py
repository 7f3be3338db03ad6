"""Carrying out an import's plan."""

import uuid
from dataclasses import dataclass

from graphrec.errors import InputError
from graphrec.ingest.history import write_events, write_mentioned, write_outfits
from graphrec.ingest.items import write_items, write_variants
from graphrec.ingest.plan import Plan
from graphrec.loaders.sheet import COLUMNS
from graphrec.photos import PhotoStore
from graphrec.progress import examples
from graphrec.store.graph import Graph, batches
from graphrec.store.schema import set_state, state

_ANOTHER_SHOP = 20  # This many items, none of them the demo's, are no addition to it.


@dataclass(frozen=True)
class ImportReport:
    read: dict[str, int]  # Items, variants, outfits and interactions in the files.
    changed: dict[str, int]  # Of the outfits and interactions, those that were new or different.
    notes: list[str]


def run_import(graph: Graph, plan: Plan, photos: PhotoStore) -> ImportReport:
    notes = plan.notes + _keep_apart_from_demo(graph, plan)
    if plan.of("items"):
        # Marked first, so that attributes count as stale even if this run is cut short.
        set_state(graph, catalog=uuid.uuid4().hex)
    for sheet in plan.of("items"):
        notes += write_items(graph, sheet, photos)
    if undescribed := _write_placeholders(graph, plan):
        notes.append(
            f"Items that no items file describes ({len(undescribed):,}): {examples(undescribed)}. "
            "Their rows are kept; beside a catalogue, they are not recommended."
        )
    for sheet in plan.of("variants"):
        write_variants(graph, sheet)
    for sheet in plan.of("outfits", "interactions"):
        write_mentioned(graph, sheet)
    changed = {
        "outfits": write_outfits(graph, plan.of("outfits")),
        "interactions": sum(write_events(graph, sheet) for sheet in plan.of("interactions")),
    }
    graph.write("import/drop_unused_users")
    if plan.of("interactions"):
        graph.write("import/newest_event")
    set_state(graph, revision=uuid.uuid4().hex)
    return ImportReport(plan.counts(), changed, notes)


def _keep_apart_from_demo(graph: Graph, plan: Plan) -> list[str]:
    if not state(graph).get("demo") or not graph.read("stats")[0]["items"]:
        return []
    named = plan.distinct("item_id", *COLUMNS)
    if len(named) >= _ANOTHER_SHOP and not graph.read("serve/items", ids=named):
        raise InputError(
            "This workspace holds the generated demo shop, which would mix with these files. "
            "Run `graphrec demo --remove` first, or give another --workspace."
        )
    return ["This workspace also holds the generated demo shop."]


def _write_placeholders(graph: Graph, plan: Plan) -> list[str]:
    mentioned = plan.distinct("item_id", "variants", "outfits", "interactions")
    elsewhere = sorted({*mentioned} - {*plan.distinct("item_id", "items")})
    return [
        item
        for batch in batches(elsewhere, "items")
        for item in graph.write("import/placeholders", rows=batch)[0]["ids"]
    ]
