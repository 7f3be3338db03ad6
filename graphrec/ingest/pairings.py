"""The products that a shop shows beside each other become outfits of two."""

from collections import defaultdict

import pandas as pd

from graphrec.ingest.history import write_outfits
from graphrec.ingest.plan import Plan
from graphrec.loaders.sheet import Sheet
from graphrec.progress import examples
from graphrec.store.graph import Graph

SOURCE = "pairing"


def write_pairings(graph: Graph, plan: Plan, notes: list[str]) -> int:
    """Returns how many were new or changed. A product's list replaces its earlier one."""
    sheets = plan.of("pairings")
    if not sheets:
        return 0
    stored = graph.table("import/listed")
    stored = stored[~stored.placeholder.astype(bool)]
    colors, suggested = defaultdict(list), defaultdict(set)
    for item, product, ours in zip(stored.id, stored["product"], stored.suggested, strict=True):
        colors[product].append(item)
        suggested[product].update(ours)
    # A pairing names no colour, so the one that the shop lists first stands for the product.
    lead = {product: min(items) for product, items in colors.items()}
    for rows in (sheet.rows for sheet in plan.of("items") if "product_id" in sheet.rows):
        lead |= dict(zip(rows.product_id[::-1], rows.item_id[::-1], strict=True))

    pieces, lists, unknown = [], [], set()
    for sheet in sheets:
        for product, listed in zip(sheet.rows.product_id, sheet.rows._partners, strict=True):
            # What graphrec itself suggested must not come back as evidence.
            partners = dict.fromkeys((listed or "").splitlines())
            own = [p for p in partners if p and p != product and p not in suggested[product]]
            unknown |= {p for p in [product, *own] if own and p not in lead}
            ids = {f"{SOURCE}:{product}|{p}": p for p in own if p in lead and product in lead}
            pieces += [(key, lead[end], SOURCE) for key, p in ids.items() for end in (product, p)]
            lists.append([colors[product], own or None, f"{SOURCE}:{product}|", list(ids)])
    if unknown:
        notes.append(
            f"Pairings left out, with products that are not imported ({len(unknown):,}): "
            f"{examples(sorted(unknown))}."
        )
    graph.write_batches("import/pairings", lists, "pairings")
    rows = pd.DataFrame(pieces, columns=["outfit_id", "item_id", "source"], dtype=object)
    return write_outfits(graph, [Sheet("outfits", sheets[0].file, rows)])
