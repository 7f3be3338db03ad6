"""Carrying out an import's plan. Each write can be repeated, so a rerun mends a crash."""

from collections import Counter
from collections.abc import Sequence

from graphrec.customers import Customers
from graphrec.errors import InputError
from graphrec.ingest import history, items
from graphrec.ingest.erased import erase_again, without_erased
from graphrec.ingest.guesses import FILE_NAME, load_corrections
from graphrec.ingest.matching import find_items
from graphrec.ingest.pairings import write_pairings
from graphrec.ingest.photos import keep_photos
from graphrec.ingest.plan import Plan, Terms
from graphrec.ingest.report import ImportReport, report_on
from graphrec.ingest.sync import gone_items, left_without_sizes, retire_sizes
from graphrec.loaders.fetch import networks
from graphrec.loaders.formats import iqon
from graphrec.loaders.sheet import COLUMNS
from graphrec.loaders.vectors import save_vectors, with_stored
from graphrec.photos import PhotoStore
from graphrec.progress import examples
from graphrec.store.changes import renew
from graphrec.store.erasures import erasures
from graphrec.store.graph import Graph, batches
from graphrec.store.schema import set_state, state
from graphrec.store.signals import Signals
from graphrec.workspace import Workspace

_ANOTHER_SHOP = 20  # This many items, none of them the demo's, are no addition to it.


def terms_of(workspace: Workspace, sync: bool, skip_bad_rows: bool) -> Terms:
    trusted = networks(workspace.settings.trusted_networks)
    corrections = load_corrections(workspace.folder / FILE_NAME)
    return Terms(sync, skip_bad_rows, trusted, corrections, workspace.customers(), workspace.folder)


def preview(workspace: Workspace, plan: Plan) -> ImportReport:
    """Only a sync needs the database for this."""
    gone = []
    if plan.terms.sync:
        gone = gone_items(workspace.graph, plan)
        left_without_sizes(workspace.graph, plan)
    notes = list(plan.notes)
    if plan.rejects.faults:
        notes.append(f"Bad rows that would be left out: {len(plan.rejects.rows()):,}.")
    if gone:
        notes.append(f"Items that would be hidden ({len(gone):,}): {examples(gone)}.")
    return report_on(plan, {}, notes)


def run_import(graph: Graph, plan: Plan, photos: PhotoStore) -> ImportReport:
    # Whatever can refuse the import comes before the first write.
    demo_notes = _keep_apart_from_demo(graph, plan)
    gone, without_sizes = gone_items(graph, plan), left_without_sizes(graph, plan)
    _check_vectors(graph, plan)
    settle_customer_key(graph, plan.terms.customers)
    _keep_iqon_test_pairs_unseen(graph, plan)
    notes = plan.notes + demo_notes
    if plan.rejects.faults:
        notes.append(plan.rejects.save(plan.terms.folder))
    try:
        changed = _write_catalogue(graph, plan, photos, gone, notes)
        retire_sizes(graph, plan, without_sizes)
        changed |= _write_history(graph, plan, notes)
        for vectors in plan.vectors:
            save_vectors(plan.terms.folder, with_stored(plan.terms.folder, vectors))
    finally:
        renew(graph, history=bool(plan.of("outfits", "interactions")))
        Signals.send(plan.terms.folder)
    return report_on(plan, changed, notes)


def _write_catalogue(
    graph: Graph, plan: Plan, photos: PhotoStore, gone: Sequence[str], notes: list[str]
) -> dict[str, int]:
    changed, kept = set(), []
    for sheet in plan.of("items"):
        images = list(dict.fromkeys(filter(None, items.images_of(sheet))))
        digests, failures = keep_photos(images, sheet.file.folder, photos, plan.terms.trusted)
        notes += failures
        for item, change in items.write_items(graph, sheet, digests).items():
            changed |= {item} if change.values else set()
            kept += [f"{name} of {item}" for name in change.kept]
    if plan.terms.sync:
        changed.update(
            item
            for sheet in plan.of("items")
            if "category" not in sheet.rows and "available" not in sheet.rows
            for item, change in items.set_listed(graph, sheet.rows.item_id.tolist(), True).items()
            if change.values
        )
    if kept:
        notes.append(f"Manual edits kept against the files ({len(kept):,}): {examples(kept)}.")
    if gone:
        items.set_listed(graph, gone, False)
        notes.append(
            f"Items hidden, as they are no longer listed ({len(gone):,}): {examples(gone)}."
        )
    if unknown := _write_placeholders(graph, plan, "variants"):
        notes.append(
            f"Sizes of items that are not imported ({len(unknown):,}): {examples(unknown)}."
        )
    for sheet in plan.of("variants"):
        items.write_variants(graph, sheet)
    return {"items": len(changed)}


def _write_history(graph: Graph, plan: Plan, notes: list[str]) -> dict[str, int]:
    matched = find_items(graph, plan.of("outfits", "interactions"), notes)
    erased = erasures(graph) if matched else {}
    matched, returned = without_erased(erased, matched, notes)
    plan.sheets = plan.of("items", "variants", "pairings") + matched
    events = plan.of("interactions")
    for sheet in events:
        history.require_own_ids(graph, sheet)
    if unknown := _write_placeholders(graph, plan, "outfits", "interactions"):
        rows: Counter[str] = Counter()
        for sheet in plan.of("outfits", "interactions"):
            if "item_id" in sheet.rows:
                rows[sheet.table] += int(sheet.rows.item_id.isin(unknown).sum())
        counts = " and ".join(f"{count:,} rows of {table}" for table, count in (+rows).items())
        notes.append(
            f"Items that no catalogue describes ({len(unknown):,}): {examples(unknown)}. "
            f"Their {counts} are kept; beside a catalogue, these items are not recommended."
        )
    try:
        for sheet in matched:
            history.write_mentioned(graph, sheet)
        graph.write_batches("writes/returned", returned, "users")
        changed = {
            "outfits": history.write_outfits(graph, plan.of("outfits")),
            "pairings": write_pairings(graph, plan, notes),
            "interactions": sum(history.write_events(graph, sheet) for sheet in events),
        }
    finally:
        erase_again(graph, erased, matched)
    reacted = plan.distinct("outfit_id", "interactions")
    if empty := graph.read("import/empty_outfits", ids=reacted)[0]["ids"]:
        notes.append(
            f"Outfits that have events but no pieces outside the test rows ({len(empty):,}): "
            f"{examples(empty)}. The events are kept, and count once the pieces are imported."
        )
    if withdrawn := sum(history.withdraw_pieces(graph, sheet) for sheet in events):
        notes.append(f"Earlier purchases withdrawn, as their orders have changed: {withdrawn:,}.")
    graph.write("import/drop_unused")
    if events:
        graph.write("import/newest_event")
    return changed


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


def _check_vectors(graph: Graph, plan: Plan) -> None:
    for vectors in plan.vectors:
        with_stored(plan.terms.folder, vectors)
        known = [*graph.table("import/listed").id, *plan.distinct("item_id", *COLUMNS)]
        unknown = vectors.ids.difference(known).tolist()
        if len(unknown) == len(vectors.ids):
            raise InputError(
                f"None of the {vectors.kind} vectors is an item's: {examples(unknown)}. "
                "Import the items first, and save their ids as text."
            )
        if unknown:
            plan.notes.append(
                f"Vectors of items that are not imported ({len(unknown):,}): {examples(unknown)}."
            )


def settle_customer_key(graph: Graph, customers: Customers) -> None:
    if customers.used:
        customers.check(state(graph).get("customer_key"))
        customers.save_key()
        set_state(graph, customer_key=customers.fingerprint)


def _keep_iqon_test_pairs_unseen(graph: Graph, plan: Plan) -> None:
    if plan.outfits_from(iqon.SPLIT):
        removed = 0
        while count := graph.write("import/drop_outfits", source=iqon.WHOLE)[0]["removed"]:
            removed += count
        if removed:
            plan.notes.append(f"IQON3000's whole outfits give way to its split: {removed:,}.")
    elif plan.outfits_from(iqon.WHOLE) and graph.read("import/has_outfits", source=iqon.SPLIT):
        plan.leave_out_whole_iqon_outfits()


def _write_placeholders(graph: Graph, plan: Plan, *tables: str) -> list[str]:
    elsewhere = sorted({*plan.distinct("item_id", *tables)} - {*plan.distinct("item_id", "items")})
    return [
        item
        for batch in batches(elsewhere, "items")
        for item in graph.write("import/placeholders", rows=batch)[0]["ids"]
    ]
