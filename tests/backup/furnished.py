"""A shop that has some of everything. `python -m tests.backup.furnished` keeps a backup of it.

Run that once for each release that changes a format, and keep the earlier files.
"""

import json
import tempfile
from pathlib import Path

from PIL import Image

from graphrec import Shop
from graphrec.backup.archive import FORMAT
from graphrec.store.schema import SCHEMA_VERSION
from graphrec.writes.events import Event
from tests.graphs import QUICK
from tests.small_shop import COLORS, tables

KEPT = Path(__file__).with_name("kept")
LOGIN = ("shopper@example.com", "a phrase for a test")


def furnish(shop, folder):
    files = tables()
    for color in COLORS:
        Image.new("RGB", (16, 16), color).save(folder / f"{color}.png")
    items = files["items"]
    items["image"] = (items.color + ".png").where(items.color != "")
    for name, table in files.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    (folder / "variants.csv").write_text("item_id,sku,size,stock\ndress,dress-s,S,3\n")
    shop.import_files(folder)
    shop.train(settings=QUICK | {"epochs": 2})

    shop.accounts.register(*LOGIN)
    user = shop.accounts.by_email(LOGIN[0]).user
    shop.events.record([Event(user, "like", "red-top-1"), Event("a@example.com", "view", "007")])
    shop.carts.add(user, "dress", "dress-s")
    shop.comments.add(user, "dress", "It fits.")
    shop.catalog.put_outfit("saved", ["red-top-1", "red-bottom-2"], user)
    shop.users.erase("red-fan-11")
    shop.rules.add("hide", ["navy-shoes-0"])
    shop.journal.note("admin", "someone", "Hid an item")
    key, _ = shop.keys.create("pages", ["storefront"], ["https://shop.example"])
    shop.keys.signing_secret(key.id)
    shop.workspace.paid_answers.put({"question": b"answer"})


def observe(shop):
    """What the shop's users would notice."""
    shopper = shop.accounts.by_email(LOGIN[0]).user
    lists = [shop.recommend(user, k=5) for user in ("navy-fan-0", shopper, None)]
    lists.append(shop.recommend("red-fan-3", ["red-top-0"], k=5))
    results = [result for answer in lists for result in answer.results]
    photos = sorted({result.photo for result in results if result.photo})
    return {
        "counts": shop.stats(),
        "recommended": [result.id for result in results],
        "scores": [result.score for result in results],
        "colors": [list(shop.workspace.photos.open(photo).getpixel((0, 0))) for photo in photos],
        "customer": shop.user_id("a@example.com"),
        "cart": shop.carts.count(shopper),
        "signing": [shop.keys.signing_secret(key.id)[:6] for key in shop.keys.all()],
        "paid": shop.workspace.paid_answers.get(["question"])["question"].decode(),
    }


def keep_a_backup():
    path = KEPT / f"format-{FORMAT}-schema-{SCHEMA_VERSION}.backup"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "graphrec.toml").write_text('photo_encoder = "none"\ntext_encoder = "none"\n')
        (files := Path(scratch, "files")).mkdir()
        shop = Shop(scratch)
        try:
            furnish(shop, files)
            shop.db.backup(path)
            path.with_suffix(".json").write_text(json.dumps(observe(shop), indent=1) + "\n")
        finally:
            if shop.db.status().managed:
                shop.db.stop()


if __name__ == "__main__":
    keep_a_backup()
