"""Writes the demo shop into a folder."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from graphrec.demo import rows
from graphrec.demo.drawing import draw_items
from graphrec.demo.looks import make_looks
from graphrec.demo.tastes import Shopper, Taste, make_shoppers
from graphrec.demo.visits import make_events
from graphrec.demo.wardrobe import load_items
from graphrec.files import write_atomically

SHOWCASE_SHOPPER = Shopper("shopper-017", Taste("women", "office", "blues"), visits=12)
SHOWCASE_TOP = "w-silk-blouse-navy"
SOLD_OUT = 10


@dataclass(frozen=True)
class DemoShop:
    """What to show off."""

    shopper: str  # A user with a clear taste.
    shopper_taste: str  # That taste, in a few plain words.
    top: str  # An available top that suits the taste and is in several looks.


def write_shop(folder: Path, seed: int = 0) -> DemoShop:
    """Write graphrec's own files and the pictures into `folder`.

    The garments are always the same. The seed decides stock, looks, shoppers and events.
    """
    rng = Random(seed)
    items = load_items()
    top = next(item for item in items if item.id == SHOWCASE_TOP)
    sold_out = rng.sample([item for item in items if item != top], SOLD_OUT)
    shoppers = make_shoppers(SHOWCASE_SHOPPER, rng)
    looks = make_looks(items, shoppers, top, SHOWCASE_SHOPPER.taste, rng)
    events = make_events(shoppers, items, looks, rng)

    for item, picture in draw_items(items):
        # Compressing harder would take longer than all of the drawing.
        picture.save(png := io.BytesIO(), "PNG", compress_level=1)
        write_atomically(folder / rows.image_path(item), png.getvalue())
    _write_csv(folder / "items.csv", rows.item_rows(items, sold_out, rng))
    _write_csv(folder / "variants.csv", rows.variant_rows(items, sold_out, rng))
    _write_csv(folder / "outfits.csv", rows.outfit_rows(looks))
    _write_csv(folder / "interactions.csv", rows.interaction_rows(events))
    return DemoShop(SHOWCASE_SHOPPER.id, str(SHOWCASE_SHOPPER.taste), top.id)


def _write_csv(path: Path, content: Iterable[rows.Row]) -> None:
    table = list(content)
    writer = csv.DictWriter(text := io.StringIO(), list(table[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(table)
    write_atomically(path, text.getvalue().encode())
