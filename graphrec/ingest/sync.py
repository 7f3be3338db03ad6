"""What is gone from the shop. It is hidden, never deleted: its history still teaches the model."""

from collections import defaultdict
from collections.abc import Sequence

from graphrec.errors import InputError
from graphrec.ingest.plan import Plan
from graphrec.progress import examples
from graphrec.store.graph import Graph


def gone_items(graph: Graph, plan: Plan) -> list[str]:
    """The colours that their product has lost; with `sync`, every item that the files lack."""
    whole = [sheet for sheet in plan.of("items") if sheet.whole_products and len(sheet.rows)]
    if not (plan.terms.sync or whole):
        return []
    if not plan.of("items"):
        raise InputError("--sync needs the whole catalogue, and these files hold no items.")
    if plan.terms.sync and plan.rejects.lack_an_id(plan.of("items")):
        plan.notes.append("No item is hidden, since any may be on a bad row that shows no id.")
        return []
    stored = graph.table("import/listed")
    shown = stored[stored.available.astype(bool) & ~stored.placeholder.astype(bool)]
    gone = shown[~shown.id.isin([*plan.distinct("item_id", "items"), *plan.rejects.item_ids])]
    if not plan.terms.sync:
        products = {product for sheet in whole for product in sheet.rows.product_id}
        return gone.id[gone["product"].isin(products)].tolist()
    if 2 * len(gone) > len(shown):
        raise InputError(
            f"Nothing was imported: --sync would hide {len(gone):,} of {len(shown):,} items. "
            "Give every file of the catalogue. If so much is really gone, import a file of those "
            "items with `available` set to false."
        )
    return gone.id.tolist()


def left_without_sizes(graph: Graph, plan: Plan) -> list[str]:
    """With `sync` and a table of variants, the listed items that have sizes and no row in it."""
    catalogue = [sheet.file for sheet in plan.of("items")]
    tables = [s for s in plan.of("variants") if s.format == "table" and s.file not in catalogue]
    if not (_is_whole(plan) and tables):
        return []
    stored = graph.table("import/listed")
    sized = stored.id[stored.sized.astype(bool) & stored.id.isin(plan.distinct("item_id", "items"))]
    left = sized[~sized.isin(plan.distinct("item_id", "variants"))].tolist()
    if 2 * len(left) > len(sized):
        raise InputError(
            f"Nothing was imported: --sync would take every size from {len(left):,} of "
            f"{len(sized):,} items. List all sizes, or import {tables[0].file.name} without --sync."
        )
    if left:
        plan.notes.append(f"Items with no size listed any more ({len(left):,}): {examples(left)}.")
    return left


def retire_sizes(graph: Graph, plan: Plan, without_sizes: Sequence[str]) -> None:
    """Mark the sizes that their item has lost. They stay, so that old orders still find it."""
    sizes, complete = defaultdict(list), set(without_sizes)
    for sheet in plan.of("variants"):
        for item, sku in zip(sheet.rows.item_id, sheet.rows.sku, strict=True):
            sizes[item].append(sku)
        if sheet.whole_products or _is_whole(plan):
            complete.update(sheet.rows.item_id)
    graph.write_batches("import/retire_sizes", [[i, sizes[i]] for i in sorted(complete)], "sizes")


def _is_whole(plan: Plan) -> bool:
    return plan.terms.sync and not plan.rejects.faults
