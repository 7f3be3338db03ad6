"""The usual names of graphrec's columns and tables in other people's files."""

from collections.abc import Sequence

from graphrec.loaders.sheet import COLUMNS

_USER = ("customer_id", "user", "customer", "client_id", "member_id", "shopper_id", "visitor_id")
_EMAIL = ("email", "e_mail", "customer_email", "email_address", "billing_email")
_ITEM = ("article_id", "item", "itemid", "article", "item_code", "item_number")
_PRODUCT = (
    "product_id",
    "productid",
    "product_code",
    "style_id",
    "style_code",
    "商品id",
    "商品コード",
)
_OUTFIT = ("look_id", "outfit", "look", "set_id")
_SKU = ("variant_sku", "product_sku", "item_sku")
_STOCK = ("quantity", "qty", "inventory", "stock_quantity", "inventory_quantity", "在庫数")

# A name counts where the file lacks the column itself. The earlier name wins.
_ALIASES: dict[str, dict[str, tuple[str, ...]]] = {
    "items": {
        "item_id": (*_ITEM, "id", *_PRODUCT, "sku", *_SKU, "referencia"),
        "title": ("name", "product_name", "product_title", "item_name", "nombre", "商品名"),
        "description": ("product_description", "descripción", "descripcion", "商品説明"),
        "category": (
            *("product_type", "product_category", "categories", "category_name", "type"),
            *("categoría", "categoria", "カテゴリ", "カテゴリー"),
        ),
        "color": ("colour", "color_name", "colour_name", "カラー", "色"),
        "image": ("image_url", "image_link", "image_path", "photo", "photo_url", "imagen", "画像"),
        "url": ("link", "product_url"),
        "brand": ("vendor", "manufacturer", "brand_name", "marca", "ブランド"),
        "price": ("unit_price", "retail_price", "regular_price", "precio", "価格", "販売価格"),
        "audience": ("gender", "sex", "género", "genero", "性別"),
        "available": ("availability", "in_stock", "is_available", "active"),
        "stock": _STOCK,
        "size": ("talla", "サイズ"),
    },
    "variants": {"item_id": (*_ITEM, *_PRODUCT), "sku": _SKU, "stock": _STOCK},
    "outfits": {
        "outfit_id": _OUTFIT,
        "item_id": (*_ITEM, *_PRODUCT),
        "user_id": _USER,
        "created_at": ("timestamp", "date"),
    },
    "interactions": {
        "item_id": (*_ITEM, *_PRODUCT),
        "outfit_id": _OUTFIT,
        "sku": _SKU,
        "user_id": (*_USER, "userid", "visitorid", *_EMAIL),
        "event": ("event_type", "event_name", "action", "type"),
        "timestamp": (
            *("datetime", "date", "time", "created_at", "order_date", "purchase_date"),
            *("event_time", "event_timestamp", "purchased_at", "fecha"),
        ),
        "order_id": ("order_number", "order", "transaction_id", "invoice_no"),
        "visit_id": ("session_id",),
        "quantity": ("qty",),
        "status": ("order_status", "financial_status"),
    },
}
_FILE_NAMES = {
    "items": ("products", "catalog"),
    "variants": ("stock", "inventory"),
    "outfits": ("looks",),
    "interactions": ("orders", "purchases", "events"),
}


def renamed(table: str, header: Sequence[str]) -> list[str]:
    """The header's keys, with graphrec's names for those that are understood."""
    renames: dict[str, str] = {}
    for column, aliases in _ALIASES[table].items():
        present = [name for name in aliases if name in header and name not in renames]
        if column not in header and present:
            renames[present[0]] = column
    return [renames.get(name, name) for name in header]


def table_named(name: str) -> str | None:
    """The table that a file's name hints at: items.csv, orders_2026.csv."""
    hinted = (table for table in COLUMNS if name.lower().startswith((table, *_FILE_NAMES[table])))
    return next(hinted, None)


def is_personal(key: str) -> bool:
    return key in _EMAIL or any(word in key for word in ("phone", "address", "billing_"))
