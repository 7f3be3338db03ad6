"""The product export that is built into WooCommerce, with its English headers."""

import html
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from graphrec.loaders.markup import plain_text
from graphrec.loaders.offers import color_and_size, item_id, sale_prices
from graphrec.loaders.sheet import BadRow, Sheet
from graphrec.loaders.source import Source
from graphrec.loaders.spreadsheet import from_text
from graphrec.loaders.tables import table_in
from graphrec.loaders.wear import slot_of

_FORMAT = "WooCommerce"
_TELLING = {"regular_price", "visibility_in_catalog", "is_featured", "attribute_1_value_s"}
_WHOLE_NUMBERS = ["id", "published", "in_stock", "backorders_allowed"]
_SALE = ["sale_price", "date_sale_price_starts", "date_sale_price_ends"]
_PUBLISHED = ("", "1", "+1", "true", "yes", "publish", "published")
_OUT = ("0", "false", "no", "outofstock")

# The export's column without which ours is left as it is stored.
_NEEDS = {
    "description": "description",
    "category": "categories",
    "brand": "brands",
    "price": "regular_price",
    "available": "published",
    "stock": "stock",
    "image": "images",
    "_gallery": "images",
    "_orderable": "in_stock",
    "color": "attribute_1_name",
    "url": "external_url",
}

Row = Mapping[str, str]


def read(source: Source) -> list[Sheet]:
    table = table_in(source, _is_header, wanted=lambda key: not key.startswith("meta_"))
    if table is None:
        return []
    table = table.assign(**{name: from_text(table[name]) for name in table})
    for name in table.columns.intersection(_WHOLE_NUMBERS):
        table[name] = table[name].str.removesuffix(".0")
    sale = table.reindex(columns=_SALE, fill_value="").astype("str")
    table["sale_price"] = sale_prices(source, *(sale[name] for name in _SALE))
    rows = {
        line: defaultdict(str, row)
        for line, row in zip(table.index, table.to_dict("records"), strict=True)
    }
    products = {line: row for line, row in rows.items() if not _is(row, "variation")}
    # `id:123` or a SKU. Files that were made by hand often have the bare id.
    known = {row["id"]: line for line, row in products.items() if row["id"]} | {
        reference: line
        for line, row in products.items()
        for reference in (f"id:{row['id']}", row["sku"])
        if reference
    }
    variations: dict[int, dict[int, Row]] = defaultdict(dict)
    for line, row in rows.items():
        if line in products:
            continue
        if row["parent"] in known:
            variations[known[row["parent"]]][line] = row
        else:
            cause = f"the variation's parent {row['parent'][:60]!r} is not in this file"
            source.faults.append(BadRow(source.file.label, line, cause))
    offers = [
        (line, offer)
        for first, product in products.items()
        for line, row in (variations[first] or {first: product}).items()
        for offer in _offers(product, row)
    ]
    if not offers:
        return [Sheet("offers", source.file, pd.DataFrame({"item_id": []}, dtype="str"), _FORMAT)]
    frame = pd.DataFrame([offer for _, offer in offers], [line for line, _ in offers], dtype="str")
    frame["description"] = plain_text(frame.description.str.replace("\\n", "\n"))
    frame = frame.drop(columns=[ours for ours, theirs in _NEEDS.items() if theirs not in table])
    sheets = [Sheet("offers", source.file, frame, _FORMAT, whole_products="parent" in table)]
    if "cross_sells" in table:
        ids = {reference: _product_id(rows[line]) for reference, line in known.items()}
        lists = [
            (_product_id(row), "\n".join(ids.get(ref, ref) for ref in _listed(row["cross_sells"])))
            for row in products.values()
        ]
        pairings = pd.DataFrame(lists, list(products), ["product_id", "_partners"], dtype="str")
        sheets.append(Sheet("pairings", source.file, pairings, _FORMAT))
    return sheets


def _is_header(keys: Sequence[str]) -> bool:
    return {"type", "name"} <= {*keys} and bool(_TELLING.intersection(keys))


def _is(row: Row, kind: str) -> bool:
    return kind in _listed(row["type"].lower())


def _listed(cell: str) -> list[str]:
    """Values are parted by commas, and a comma inside one is written `\\,`."""
    values = (value.strip().replace("\\,", ",") for value in re.split(r"(?<!\\),", cell))
    return [value for value in values if value]


def _product_id(row: Row) -> str:
    return row["sku"] or (f"id:{row['id']}" if row["id"] else "")


def _attributes(row: Row) -> list[tuple[str, str]]:
    names = [key for key in row if re.fullmatch(r"attribute_\d+_name", key)]
    return [(row[key], row[key.replace("name", "value_s")]) for key in names]


def _shown(row: Row) -> bool:
    return row["published"].lower() in _PUBLISHED


def _offers(product: Row, row: Row) -> list[dict[str, str]]:
    """`row` is a variation, or the product itself where it has none."""
    color, size = color_and_size(_attributes(row))
    offered = _listed(color_and_size(_attributes(product))[0])
    if row is product:
        colors, size = [""], ""
    else:
        colors = [color.replace("\\,", ",")] if color else offered or [""]  # "Any colour".
    categories = [html.unescape(name) for name in _listed(product["categories"])]
    # Of several, the one that says most: "Clothing > Shirts" rather than "Sale".
    category = max(categories, key=lambda c: (bool(slot_of(c)), c.count(">")), default="")
    stock = product["stock"] if row["stock"].lower() == "parent" else row["stock"]
    in_stock = (row is product or _shown(row)) and row["in_stock"].lower() not in _OUT
    oversold = row["backorders_allowed"].lower() in ("1", "notify", "true", "yes")
    orderable = in_stock and (oversold or not stock or row["in_stock"] == "backorder")
    visible = _shown(product) and product["visibility_in_catalog"].lower() != "hidden"
    not_worn = any(_is(product, kind) for kind in ("grouped", "virtual", "downloadable"))
    offer = {
        "product_id": _product_id(product),
        "title": html.unescape(product["name"]),
        "description": f"{product['short_description']}\n{product['description']}",
        "category": category,
        "brand": html.unescape(", ".join(_listed(product["brands"]))),
        "url": product["external_url"],
        "price": row["regular_price"],
        "available": str(visible),
        "image": "" if row is product else next(iter(_listed(row["images"])), ""),
        "sku": _product_id(row),
        "size": size,
        "stock": stock,
        "_sale_price": row["sale_price"],
        "_orderable": "true" if orderable else "" if in_stock else "false",
        "_gallery": "\n".join(_listed(product["images"])),
        "_slot": "other" if not_worn else "",
        "_tags": ", ".join([*categories, product["tags"]]),
    }
    return [
        offer
        | {"item_id": item_id(offer["product_id"], color), "color": color or " / ".join(offered)}
        for color in colors
    ]
