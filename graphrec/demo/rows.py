"""The shop as rows of graphrec's own files."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from random import Random

from graphrec.demo.looks import Look
from graphrec.demo.timeline import OPENING, iso, split_at
from graphrec.demo.visits import Event
from graphrec.demo.wardrobe import Item, Product
from graphrec.domain import KINDS

Row = dict[str, str | int | None]

BRAND = "graphrec demo"
_SIZES = {
    ("letters", "women"): ("XS", "S", "M", "L", "XL"),
    ("letters", "men"): ("S", "M", "L", "XL", "XXL"),
    ("waist", "women"): ("26", "28", "30", "32", "34"),
    ("waist", "men"): ("30", "32", "34", "36", "38"),
    ("shoes", "women"): ("36", "37", "38", "39", "40", "41"),
    ("shoes", "men"): ("40", "41", "42", "43", "44", "45"),
    ("one", "women"): ("One size",),
    ("one", "men"): ("One size",),
}
_OCCASIONS = {
    "office": "the office",
    "casual": "weekends",
    "summer": "summer holidays",
    "evening": "evenings out",
}


def image_path(item: Item) -> str:
    return f"images/{item.id}.png"


def item_rows(items: Sequence[Item], sold_out: Sequence[Item], rng: Random) -> Iterator[Row]:
    for item in items:
        product = item.product
        attributes = {"color": item.color.name, **product.attributes}
        yield {
            "item_id": item.id,
            "product_id": product.id,
            "title": item.title,
            "description": _description(product),
            "category": product.category,
            "slot": product.slot,
            "audience": product.audience,
            "brand": BRAND,
            "image": image_path(item),
            "price": f"{product.price:.2f}",
            "currency": "EUR",
            "available": "false" if item in sold_out else "true",
            "listed_at": iso(OPENING - timedelta(days=rng.randint(1, 120))),
            **{kind: attributes.get(kind) for kind in KINDS},
        }


def variant_rows(items: Sequence[Item], sold_out: Sequence[Item], rng: Random) -> Iterator[Row]:
    for item in items:
        sizes = _SIZES[item.product.sizes, item.product.audience]
        # Even an available item may have run out in one size, though never in its only one.
        gone = rng.choice(sizes) if len(sizes) > 1 and rng.random() < 0.3 else None
        for size in sizes:
            yield {
                "item_id": item.id,
                "sku": f"{item.id}-{size.lower().replace(' ', '-')}",
                "size": size,
                "stock": 0 if item in sold_out or size == gone else rng.randint(2, 30),
            }


def outfit_rows(looks: Sequence[Look]) -> Iterator[Row]:
    for look in looks:
        for item in look.items:
            yield {
                "outfit_id": look.id,
                "item_id": item.id,
                "user_id": look.creator,
                "created_at": iso(look.created_at),
                "split": split_at(look.created_at),
            }


def interaction_rows(events: Sequence[Event]) -> Iterator[Row]:
    for event in events:
        yield {
            "user_id": event.user_id,
            "item_id": event.target.id if isinstance(event.target, Item) else None,
            "outfit_id": event.target.id if isinstance(event.target, Look) else None,
            "event": event.event,
            "timestamp": iso(event.at),
            "order_id": event.order_id,
            "visit_id": event.visit_id,
            "split": split_at(event.at),
        }


def _description(product: Product) -> str:
    *others, last = (_OCCASIONS[style] for style in product.styles)
    occasions = f"{', '.join(others)} and {last}" if others else last
    return f"{product.name[0].upper()}{product.name[1:]} for {occasions}. {product.blurb}"
