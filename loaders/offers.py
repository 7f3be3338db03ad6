"""Shops list a row per size. Here those rows become one item per colour, with its variants.

Beside the columns of items, an offer has `sku`, `size`, `stock`, `_orderable` (where the stock
does not decide), `_sale_price` and `_gallery` (the product's photos, a line of `url caption` each).
"""

import math
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import pandas as pd

from graphrec.loaders.cells import Bad, times
from graphrec.loaders.sheet import BadRow, Sheet
from graphrec.loaders.source import Source
from graphrec.loaders.tables import column_key

_COLOR = re.compile("colou?r|couleur|farbe|kleur|kolor|färg|farve|^cor$|カラー|色")
_SIZE = re.compile("size|talla|taille|größe|grösse|サイズ")
_DAY = 86_400_000
_OF_SIZES = ("sku", "size", "stock", "_orderable", "_sale_price", "_gallery")

Offer = dict[str, Any]


def item_id(product: str, color: str) -> str:
    """With the colour even where there is one only, so that a second colour changes no id."""
    if not (product and color):
        return product
    return f"{product}:{column_key(color).replace('_', '-') or color}"


def color_and_size(options: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """Of a variant's option names and values, the colour, and all the others as its size."""
    colors, others = list[str](), list[str]()
    for name, value in options:
        key = column_key(name)
        is_color = _COLOR.search(key) and not _SIZE.search(key)
        if value and value != "Default Title":
            (colors if is_color else others).append(value)
    return " / ".join(colors), " / ".join(others)


def sale_prices(source: Source, prices: pd.Series, starts: pd.Series, ends: pd.Series) -> pd.Series:
    """Those of the prices whose sale has begun and is not over. An empty end is open."""
    distinct = list({*starts, *ends} - {""})
    moments = dict(zip(distinct, times(distinct), strict=True))
    causes = {text: at.cause for text, at in moments.items() if isinstance(at, Bad)}
    source.faults += [
        BadRow(source.file.label, line, f"the sale's date {text[:60]!r} {causes[text]}")
        for dates in (starts, ends)
        for line, text in dates[prices.ne("") & dates.isin(causes)].items()
    ]
    known = {text: at for text, at in moments.items() if not isinstance(at, Bad)}
    first = starts.map(known | {"": 0}).astype(float)
    last = ends.map(known | {"": math.inf}).astype(float) + ~ends.str.contains(":") * _DAY
    now = time.time() * 1000
    return prices.where((first <= now) & (now <= last), "")


def fold(sheet: Sheet) -> list[Sheet]:
    """Checked offers as items and variants, or checked counts as variants."""
    by_item: dict[str, list[Offer]] = defaultdict(list)
    for line, offer in zip(sheet.rows.index, sheet.rows.to_dict("records"), strict=True):
        by_item[offer["item_id"]].append({**offer, "line": line})
    sizes = [size for offers in by_item.values() for size in _variants(offers)]
    variants = _sheet(sheet, "variants", sizes, ["item_id", "sku"])
    if sheet.table == "counts":
        return [variants]
    items = [_item(offers) for offers in by_item.values()]
    if "_gallery" in sheet.rows:
        _choose_photos(items, [offers[0]["_gallery"] or "" for offers in by_item.values()])
    return [_sheet(sheet, "items", items, ["item_id"]), replace(variants, notes=())]


def _sheet(origin: Sheet, table: str, rows: list[Offer], keys: list[str]) -> Sheet:
    frame = pd.DataFrame(rows, columns=None if rows else ["line", *keys], dtype=object)
    return replace(origin, table=table, rows=frame.set_index("line"))


def _first(offers: Sequence[Offer], column: str) -> Any:
    return next((offer[column] for offer in offers if offer[column] is not None), None)


def _can_be_bought(offer: Offer) -> bool:
    if offer.get("_orderable") is not None:
        return offer["_orderable"]
    return offer.get("stock") is None or offer["stock"] > 0


def _item(offers: Sequence[Offer]) -> Offer:
    item = {column: _first(offers, column) for column in offers[0] if column not in _OF_SIZES}
    if item.get("available") is not None:
        item["available"] = any(offer["available"] for offer in offers)
    if "price" in item:
        # The "from" price: the lowest that a shopper can pay now.
        priced = [offer for offer in offers if _price(offer) is not None]
        for_sale = list(filter(_can_be_bought, priced)) or priced
        item["price"] = min(map(_price, for_sale), default=None)
    return item


def _price(offer: Offer) -> Any:
    return offer.get("_sale_price") or offer["price"]


def _variants(offers: Sequence[Offer]) -> list[Offer]:
    by_sku = defaultdict(list)
    for offer in offers:
        made_up = ":".join(filter(None, (offer["item_id"], offer.get("size"))))
        by_sku[offer.get("sku") or made_up].append(offer)
    return [_variant(sku, rows) for sku, rows in by_sku.items()]


def _variant(sku: str, rows: Sequence[Offer]) -> Offer:
    """Rows that share a SKU are warehouses, or sizes that the shop does not tell apart."""
    first = rows[0]
    variant = {"line": first["line"], "item_id": first["item_id"], "sku": sku}
    if "size" in first:
        variant["size"] = " / ".join(dict.fromkeys(r["size"] for r in rows if r["size"])) or None
    if "stock" in first:
        counts = [row["stock"] for row in rows if row["stock"] is not None]
        variant["stock"] = sum(max(count, 0) for count in counts) if counts else None
    if "_orderable" in first:
        said = {row["_orderable"] for row in rows}
        variant["available"] = True if True in said else None if None in said else False
    return variant


def _choose_photos(items: Sequence[Offer], galleries: Sequence[str]) -> None:
    """A colour's own photo; else one that names it; else the first that is no other colour's."""
    products = defaultdict(list)
    for item, gallery in zip(items, galleries, strict=True):
        products[item["product_id"], gallery].append(item)
    for (_, gallery), colors in products.items():
        photos = dict(line.partition("\t")[::2] for line in gallery.splitlines())
        # The longer name chooses first: "light blue" before "blue".
        for item in sorted(colors, key=lambda item: -len(item.get("color") or "")):
            if not item["image"] and item.get("color") and len(colors) > 1:
                item["image"] = _named(item["color"], _unclaimed(photos, colors))
        spare = next(iter(_unclaimed(photos, colors)), None)
        for item in colors:
            item["image"] = item["image"] or spare


def _unclaimed(photos: Mapping[str, str], items: Sequence[Offer]) -> dict[str, str]:
    claimed = {item["image"] for item in items}
    return {url: caption for url, caption in photos.items() if url not in claimed}


def _named(color: str, photos: Mapping[str, str]) -> str | None:
    for url, caption in photos.items():
        words = column_key(f"{caption} {unquote(url.rpartition('/')[2])}")
        if f"_{column_key(color)}_" in f"_{words}_":
            return url
    return None
