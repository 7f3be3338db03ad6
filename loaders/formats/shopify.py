"""Shopify's product and inventory exports, with the old or the new headers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from graphrec.loaders.markup import plain_text
from graphrec.loaders.offers import color_and_size, item_id
from graphrec.loaders.sheet import BadRow, Sheet
from graphrec.loaders.source import Source
from graphrec.loaders.tables import column_key, table_in

FORMAT = "Shopify"
COMPLEMENTARY = (
    "Complementary products "
    "(product.metafields.shopify--discovery--product_recommendation.complementary_products)"
)

# The new header of each old one.
_RENAMED = {
    "handle": "url_handle",
    "body_html": "description",
    "published": "published_on_online_store",
    "variant_sku": "sku",
    "variant_price": "price",
    "variant_inventory_tracker": "inventory_tracker",
    "variant_inventory_qty": "inventory_quantity",
    "variant_inventory_policy": "continue_selling_when_out_of_stock",
    "image_src": "product_image_url",
    "variant_image": "variant_image_url",
}
# A metafield's header begins with a name that the shop can change.
_METAFIELDS = {
    "product_recommendation_complementary_products": "complementary",
    "metafields_shopify_color_pattern": "color_metafield",
    "metafields_shopify_target_gender": "gender_metafield",
    "metafields_shopify_age_group": "age_metafield",
}
_OPTIONS = [(f"option{n}_name", f"option{n}_value") for n in (1, 2, 3)]
_SIZE_COLUMNS = {"sku", "price", *(value for _, value in _OPTIONS)}
_COUNTS = ("available_not_editable", "available", "on_hand_current", "on_hand")
_ONLY_SHOPIFY = {*_RENAMED, *_RENAMED.values()} - {
    *("handle", "description", "published", "sku", "price", "inventory_quantity")
} | {"option1_name", "option1_value", "option_1_value", "vendor"}
_PRODUCT = [
    *("title", "description", "vendor", "type", "tags", "product_category", "status", "gift_card"),
    *("published_on_online_store", "google_shopping_google_product_category"),
    *("google_shopping_gender", "google_shopping_age_group", *_METAFIELDS.values()),
    *(name for name, _ in _OPTIONS),
]
_NOT_A_WAREHOUSE = re.compile(r"url_handle|title|option\d_.*|sku|hs_code|coo|bin_name")
_STATUS = {"active": "true", "draft": "false", "archived": "false", "unlisted": "false"}


def without_apostrophe(skus: pd.Series) -> pd.Series:
    """Shopify puts one before a SKU of digits, so that a spreadsheet keeps it as text."""
    return skus.str.removeprefix("'")


def read(source: Source) -> list[Sheet]:
    rows = table_in(source, _is_header)
    if rows is None:
        return []
    rows = rows.rename(columns=_new_name)
    rows = rows.loc[:, ~rows.columns.duplicated()]
    nameless = rows.url_handle.eq("")
    source.faults += [BadRow(source.file.label, n, "Handle is empty") for n in rows.index[nameless]]
    rows = rows[~nameless]
    given = set(rows)
    rows = rows.reindex(columns=[*given | {*_PRODUCT, *_SIZE_COLUMNS}], fill_value="").astype("str")
    # What holds for the whole product stands on its first row only.
    stated = rows[_PRODUCT].mask(rows[_PRODUCT].eq(""))
    rows[_PRODUCT] = stated.groupby(rows.url_handle).transform("first").fillna("").astype("str")
    if "location" in given or (given & {"hs_code", "coo"} and "price" not in given):
        return [_inventory(source, rows, given)]
    sheets = [_products(source, rows, given)] if given & _SIZE_COLUMNS else []
    if "complementary" in given:
        listed = rows.drop_duplicates("url_handle")
        partners = listed.complementary.str.replace(r"\s*[;,\n]\s*", "\n", regex=True)
        pairings = pd.DataFrame({"product_id": listed.url_handle, "_partners": partners})
        sheets.append(Sheet("pairings", source.file, pairings, FORMAT))
    return sheets


def _new_name(key: str) -> str:
    metafield = next((name for end, name in _METAFIELDS.items() if key.endswith(end)), None)
    return metafield or _RENAMED.get(key) or re.sub(r"^option_(\d)", r"option\1", key)


def _is_header(keys: Sequence[str]) -> bool:
    names = set(map(_new_name, keys))
    telling = bool(_ONLY_SHOPIFY.intersection(keys)) or "complementary" in names
    return "url_handle" in names and telling and "item_id" not in names


def _sizes(rows: pd.DataFrame) -> pd.DataFrame:
    names, values = ([*columns] for columns in zip(*_OPTIONS, strict=True))
    options = zip(rows[names].to_numpy().tolist(), rows[values].to_numpy().tolist(), strict=True)
    split = [color_and_size(zip(*option, strict=True)) for option in options]
    sizes = pd.DataFrame(split, rows.index, ["color", "size"], dtype="str")
    ids = pd.Series(list(map(item_id, rows.url_handle, sizes.color)), rows.index, dtype="str")
    return sizes.assign(item_id=ids, sku=without_apostrophe(rows.sku))


def _products(source: Source, rows: pd.DataFrame, given: set[str]) -> Sheet:
    galleries = _galleries(rows)
    # Further rows carry nothing but another photo.
    is_size = rows[list(_SIZE_COLUMNS)].ne("").any(axis=1)
    rows = rows[
        is_size | ~(rows.url_handle.isin(rows.url_handle[is_size]) | rows.url_handle.duplicated())
    ]
    offers = _sizes(rows).assign(product_id=rows.url_handle)
    one_color = rows.color_metafield.mask(rows.color_metafield.str.contains(";"), "")
    offers["color"] = offers.color.mask(offers.color.eq(""), one_color)
    for ours, theirs, cells in _columns(rows, galleries):
        # A column that the export lacks leaves what is stored as it is.
        if given.intersection(theirs.split()):
            offers[ours] = cells
    if "stock" in offers and offers.stock.eq("").all():
        offers = offers.drop(columns="stock")  # A shop with several locations exports none.
    if "_gallery" in offers:
        offers["image"] = rows.get("variant_image_url", "")
    return Sheet("offers", source.file, offers, FORMAT, whole_products="option1_value" in given)


def _columns(rows: pd.DataFrame, galleries: dict[str, str]) -> Iterator[tuple[str, str, object]]:
    """Each of our columns, the export's columns that it needs one of, and its cells."""
    standard = rows.product_category.mask(rows.product_category.eq("Uncategorized"), "")
    standard = standard.mask(standard.eq(""), rows.google_shopping_google_product_category)
    gift_card = rows.gift_card.str.lower().isin(["true", "yes", "1"])
    status = rows.status.str.lower().replace(_STATUS)
    published = rows.published_on_online_store
    available = published.mask(published.eq("") | ~status.isin(["true", ""]), status)
    untracked = rows["inventory_tracker"].eq("") if "inventory_tracker" in rows else False
    policy = rows.get("continue_selling_when_out_of_stock", pd.Series("", rows.index, dtype="str"))
    oversold = policy.str.lower().isin(["continue", "true", "yes"]) | untracked
    genders = rows.google_shopping_gender + " " + rows.gender_metafield
    ages = rows.google_shopping_age_group + " " + rows.age_metafield
    yield "title", "title", rows.title
    yield "description", "description", plain_text(rows.description)
    yield "brand", "vendor", rows.vendor
    yield "category", "type product_category", rows["type"].mask(rows["type"].eq(""), standard)
    yield "price", "price", rows.price
    yield "stock", "inventory_quantity", rows.get("inventory_quantity")
    yield "available", "status published_on_online_store", available
    yield (
        "_orderable",
        "inventory_tracker continue_selling_when_out_of_stock",
        oversold.map({True: "true", False: ""}),
    )
    yield "_gallery", "product_image_url variant_image_url", rows.url_handle.map(galleries)
    yield "_standard", "url_handle", standard
    yield "_slot", "gift_card", gift_card.map({True: "other", False: ""})
    yield "_audience", "url_handle", genders + " " + ages
    yield "_tags", "tags", rows.tags


def _galleries(rows: pd.DataFrame) -> dict[str, str]:
    wanted = ["url_handle", "product_image_url", "image_alt_text", "image_position"]
    photos = rows.reindex(columns=wanted, fill_value="")
    place = pd.to_numeric(photos.image_position, errors="coerce").sort_values(kind="stable")
    galleries: dict[str, str] = defaultdict(str)
    for handle, url, caption, _ in photos.loc[place.index].to_numpy().tolist():
        galleries[handle] += f"{url}\t{' '.join(caption.split())[:200]}\n" if url else ""
    return galleries


def _inventory(source: Source, rows: pd.DataFrame, given: set[str]) -> Sheet:
    """A row per size and location, or a row per size with a column per location."""
    if "location" in given:
        columns = [name for name in _COUNTS if name in given][:1]
    else:
        columns = sorted(name for name in given if not _NOT_A_WAREHOUSE.fullmatch(name))
    sizes = _sizes(rows).drop(columns="color")
    counts = [
        sizes.assign(stock=rows[name].mask(rows[name].map(column_key).eq("not_stocked"), "0"))
        for name in columns
    ]
    return Sheet("counts", source.file, pd.concat(counts or [sizes]), f"{FORMAT} inventory")
