"""What the tests of lists share: a way to ask for every list, and a fuller small shop."""

from graphrec import Filters
from tests.small_shop import COLORS

ANYTHING = Filters()
SIZES_IN_STOCK = {f"{color}-top-{n}": ("S", "M")[n % 2] for color in COLORS for n in range(6)}
PRODUCTS = {f"{color}-top-{n}": "tee" for color in COLORS for n in range(4)} | {"dress": "gown"}
ORDERS = {"red-shoes-0": 4, "a/b": 3, "red-top-5": 2, "navy-shoes-0": 1}  # Each with red-top-0.


def ids(answer):
    return [result.id for result in answer.results]


def list_makers(shop, item):
    """Each takes a user and filters."""
    return {
        "best": lambda user, *more, **options: shop.recommend(user, (), *more, **options),
        "goes with": lambda user, *more, **options: shop.recommend(user, [item], *more, **options),
        "similar": lambda *more, **options: shop.lists.similar(item, *more, **options),
        "together": lambda *more, **options: shop.lists.bought_together(item, *more, **options),
        "next": lambda *more, **options: shop.lists.next_items([item], *more, **options),
        "trending": shop.lists.trending,
        "new in": shop.lists.new_in,
        "varied": shop.lists.varied,
    }


def every_list(shop, item, user=None, filters=ANYTHING, **options):
    return {name: make(user, filters, **options) for name, make in list_makers(shop, item).items()}


def fill(shop, folder):
    """Adds products in many colors, sizes, dates and dated orders to tests/small_shop.py."""
    dates = {f"navy-bottom-{n}": f"2025-03-0{n + 1}" for n in range(6)}
    items = "".join(f"{i},{PRODUCTS.get(i, '')},{dates.get(i, '')}\n" for i in PRODUCTS | dates)
    sizes = "".join(
        f"{item},{item}-{size},{size},{int(size == left)}\n"
        for item, left in SIZES_IN_STOCK.items()
        for size in "SM"
    )
    orders = "".join(
        f"buyer-{turn}-{n},{item},2025-03-{20 - turn}\n"
        for turn, (partner, buyers) in enumerate(ORDERS.items())
        for n in range(buyers)
        for item in ("red-top-0", partner)
    )
    long_ago = "".join(f"old-{n},navy-top-5,2024-01-01\n" for n in range(20))
    (folder / "items.csv").write_text(f"item_id,product_id,listed_at\n{items}")
    (folder / "variants.csv").write_text(f"item_id,sku,size,stock\n{sizes}")
    (folder / "interactions.csv").write_text(f"user_id,item_id,timestamp\n{orders}{long_ago}")
    shop.import_files(folder)
    shop.enrich(offline=True)
    return shop
