"""Finding the item of an order's line: by its SKU, and by its name where that is not enough."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from graphrec.loaders.sheet import Sheet
from graphrec.progress import examples
from graphrec.store.graph import Graph


@dataclass(frozen=True)
class Size:
    item: str
    product: str
    sku: str
    title: str
    color: str
    size: str
    gone: bool


class Matcher:
    def __init__(self, sizes: Sequence[Size]) -> None:
        self._by_sku, self._by_title = defaultdict(list), defaultdict(list)
        for size in sizes:
            self._by_sku[size.sku].append(size)
            self._by_title[_plain(size.title)].append(size)
        # Where graphrec made up an item's id, a shop's other files know only its product or SKUs.
        other_names = defaultdict(list)
        for size in sizes:
            if size.item.startswith(f"{size.product}:"):
                other_names[size.product].append(size)
                other_names[size.sku].append(size)
        self.ids = {size.item for size in sizes}
        self.renamed = {
            name: item
            for name, named in other_names.items()
            if name not in self.ids and (item := _only(named))
        }

    def knows(self, sku: str) -> bool:
        return bool(sku) and sku in self._by_sku

    def item(self, sku: str, name: str) -> str | None:
        """`name` is a title, then " - " and the options. An unknown SKU stands for itself."""
        sizes = self._by_sku.get(sku, []) if sku else []
        if item := _only(sizes):
            return item
        parts = _plain(name).split(" - ")
        for cut in range(len(parts), 0, -1):
            titled = self._by_title.get(" - ".join(parts[:cut]), []) if name else []
            titled = [size for size in titled if size in sizes or not sizes]
            options = set(" - ".join(parts[cut:]).split(" / ")) - {""}
            colored = [size for size in titled if _among(size.color, options) or not options]
            exact = [size for size in colored if _among(size.size, options)]
            if item := _only(colored) or _only(exact) or (_only(titled) if sizes else None):
                return item
        # A product may have been renamed since, while its colours were not.
        options = set(parts[-1].split(" / "))
        colored = [size for size in sizes if size.color and _among(size.color, options)]
        return _only(colored) or _only([s for s in sizes if not s.gone]) if sizes else sku or None


def find_items(graph: Graph, sheets: Sequence[Sheet], notes: list[str]) -> list[Sheet]:
    """The outfits and interactions, with the ids that their items have in the graph."""
    has_skus = any("sku" in sheet.rows for sheet in sheets)
    if not (has_skus or (sheets and graph.read("import/any_made_up_id"))):
        return list(sheets)
    matcher = Matcher([Size(*row) for row in graph.table("import/sizes").to_numpy().tolist()])
    return [
        _matched(sheet, matcher, notes)
        if "sku" in sheet.rows or sheet.rows.get("item_id", pd.Series()).isin(matcher.renamed).any()
        else sheet
        for sheet in sheets
    ]


def _matched(sheet: Sheet, matcher: Matcher, notes: list[str]) -> Sheet:
    """`_given` keeps what the file said, so that an event's key does not depend on the match."""
    absent = [None] * len(sheet.rows)
    names = ("item_id", "outfit_id", "sku", "_name")
    columns = (sheet.rows[name].tolist() if name in sheet.rows else absent for name in names)
    by_sku = cache(matcher.item)
    given, items, lost = [], [], []
    for item, outfit, sku, name in zip(*columns, strict=True):
        given.append(item or (None if outfit else sku))
        if not (item or outfit) or (item and item not in matcher.ids and matcher.knows(sku)):
            item = by_sku(sku or "", name or "") or item
        items.append(matcher.renamed.get(item, item))
        lost.append(not (item or outfit))
    rows = sheet.rows.assign(
        item_id=pd.Series(items, sheet.rows.index, object),
        _given=pd.Series(given, sheet.rows.index, object),
    )
    if any(lost):
        lines = rows.index[lost].unique().tolist()
        notes.append(
            f"Lines of {sheet.file.name} left out, as their SKU and name fit no item or several "
            f"({len(lines):,}): line {examples(lines)}."
        )
    return replace(sheet, rows=rows.loc[[not gone for gone in lost]])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _among(values: str, options: set[str]) -> bool:
    return set(_plain(values).split(" / ")) - {""} <= options


def _only(sizes: Sequence[Size]) -> str | None:
    items = {size.item for size in sizes}
    return items.pop() if len(items) == 1 else None
