"""The live model's partners for every item: as plain CSV, or as a file that Shopify imports."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from graphrec.domain import SLOTS, completes
from graphrec.errors import InputError
from graphrec.loaders.formats.shopify import COMPLEMENTARY
from graphrec.loaders.spreadsheet import as_text, save_csv
from graphrec.progress import bar, examples, log
from graphrec.recommend.answers import Filters
from graphrec.recommend.recommender import Recommender

MOST_COMPLEMENTARY = 10  # Shopify's limit.


def save_partners(recommender: Recommender, path: Path, k: int) -> None:
    shelf = recommender.shelf
    rows = [
        (item, rank, partner, score)
        for item, partners in _partners(recommender, shelf.ids[shelf.for_sale], k)
        for rank, (partner, score) in enumerate(partners[:k], 1)
    ]
    save_csv(pd.DataFrame(rows, columns=["item_id", "rank", "id", "score"]), path)


def save_complementary(recommender: Recommender, path: Path, k: int) -> None:
    """The shop's own pairings stay, and come first. No column that touches variants is written."""
    if k > MOST_COMPLEMENTARY:
        raise InputError(f"Shopify takes at most {MOST_COMPLEMENTARY} complementary products.")
    graph, shelf = recommender.graph, recommender.shelf
    items = graph.table("export/shopify_products").set_index("id")
    if items.empty:
        raise InputError("No item here came from Shopify. Import its product export first.")
    for_sale = items[items.index.isin(shelf.ids[shelf.for_sale])]
    products = for_sale.sort_index().drop_duplicates("handle")
    # The apostrophe that keeps such a title from running in a spreadsheet would rename the product.
    risky = products.title.map(as_text).ne(products.title)
    if risky.any():
        names = examples(products.handle[risky].tolist())
        log.warning(f"Left out, as their titles begin like a formula: {names}.")
    sent_before = set(items.handle[items.was_sent.astype(bool)])
    handles, rows, sent = items.handle.to_dict(), [], []
    for item, partners in _partners(recommender, products.index[~risky], k):
        handle, title, own, _ = products.loc[item]
        ours = dict.fromkeys(handles[partner] for partner, _ in partners if partner in handles)
        added = [partner for partner in ours if partner not in own][: max(0, k - len(own))]
        if added or handle in sent_before:  # A row with none takes the earlier ones back.
            rows.append((handle, title, "; ".join([*own, *added])))
            sent.append([item, added])
    graph.write_batches("export/note_suggested", sent, "suggestions")
    save_csv(pd.DataFrame(rows, columns=["Handle", "Title", COMPLEMENTARY]), path)


def _partners(
    recommender: Recommender, items: Iterable[str], k: int
) -> Iterator[tuple[str, list[tuple[str, float]]]]:
    """The best of each open slot, then the second best: a list of trousers alone is no look."""
    shelf, items = recommender.shelf, list(items)
    for_sale = [SLOTS[slot] for slot in sorted(set(shelf.slots[shelf.for_sale]))]
    for item, place in bar(
        "Pairing", len(items), "items", zip(items, shelf.places(items), strict=True)
    ):
        worn, found = SLOTS[shelf.slots[place]], []
        for slot in (slot for slot in for_sale if worn != "other" and completes(worn, slot)):
            [places], [scores] = recommender.rank([None], [item], Filters(slot=slot), k)
            best = zip(shelf.ids[places[places >= 0]], scores.tolist(), strict=False)
            found += [(turn, -score, partner) for turn, (partner, score) in enumerate(best)]
        yield item, [(partner, -score) for _, score, partner in sorted(found)]
