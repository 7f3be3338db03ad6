"""The demo shop, as the importer will find it."""

import csv
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image, ImageColor

from graphrec.demo import DemoShop, write_shop
from graphrec.demo.wardrobe import load_items
from graphrec.domain import EVENTS


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("demo") / "shop"


@pytest.fixture(scope="module", autouse=True)
def shop(folder: Path) -> DemoShop:
    return write_shop(folder)


def read(folder: Path, name: str) -> list[dict[str, str]]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_item_has_its_own_id_and_picture(folder: Path) -> None:
    items = read(folder, "items")
    assert 250 <= len(items) <= 350
    assert len({item["item_id"] for item in items}) == len(items)
    assert len({(folder / item["image"]).read_bytes() for item in items}) == len(items)


def test_a_plain_top_is_drawn_in_its_colour(folder: Path) -> None:
    for item in load_items():
        if item.product.cut in ("tee", "blouse") and not item.product.loud:
            with Image.open(folder / "images" / f"{item.id}.png") as picture:
                assert picture.getpixel((96, 150)) == ImageColor.getrgb(item.color.rgb)


def test_exactly_the_available_items_have_stock(folder: Path) -> None:
    items = read(folder, "items")
    available = {item["item_id"] for item in items if item["available"] == "true"}
    assert available == {row["item_id"] for row in read(folder, "variants") if int(row["stock"])}
    assert 0 < len(items) - len(available) < 20


def test_events_name_an_item_or_a_look_that_already_exists(folder: Path) -> None:
    items = {row["item_id"]: row["listed_at"] for row in read(folder, "items")}
    looks = {row["outfit_id"]: row["created_at"] for row in read(folder, "outfits")}
    events = read(folder, "interactions")
    assert {row["event"] for row in events} == set(EVENTS)
    for row in events:
        assert bool(row["item_id"]) != bool(row["outfit_id"])
        assert (items.get(row["item_id"]) or looks[row["outfit_id"]]) <= row["timestamp"]
        assert bool(row["order_id"]) == (row["event"] == "purchase")


def test_the_newest_tenth_is_held_out(folder: Path) -> None:
    for name, column in (("outfits", "created_at"), ("interactions", "timestamp")):
        rows = read(folder, name)
        held_out = [row[column] for row in rows if row["split"] == "test"]
        assert 0.07 < len(held_out) / len(rows) < 0.13
        assert max(row[column] for row in rows if not row["split"]) < min(held_out)


def test_the_showcase_top_is_available_and_in_several_looks(folder: Path, shop: DemoShop) -> None:
    [top] = (row for row in read(folder, "items") if row["item_id"] == shop.top)
    assert (top["slot"], top["audience"], top["available"]) == ("top", "women", "true")
    assert sum(r["item_id"] == shop.top and not r["split"] for r in read(folder, "outfits")) >= 5


def test_the_showcase_shopper_likes_what_their_taste_says(folder: Path, shop: DemoShop) -> None:
    families = {item.id: item.color.family for item in load_items()}
    liked = Counter(
        families[row["item_id"]]
        for row in read(folder, "interactions")
        if row["user_id"] == shop.shopper and row["event"] == "like" and row["item_id"]
    )
    [(favourite, count)] = liked.most_common(1)
    assert favourite in shop.shopper_taste
    assert count >= 5


def test_another_process_writes_the_same_bytes_without_torch(folder: Path, tmp_path: Path) -> None:
    script = (
        "import pathlib, sys; from graphrec.demo import write_shop;"
        "write_shop(pathlib.Path(sys.argv[1])); assert 'torch' not in sys.modules"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, env=environment)

    def contents(root: Path) -> dict[Path, bytes]:
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.*")}

    assert contents(tmp_path) == contents(folder)
