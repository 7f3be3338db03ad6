"""What the stylist reads in an item's words, and which pairs it rejects."""

import numpy as np
import pytest

from graphrec.enrich.vocabulary import lexicon
from graphrec.looks.stylist import Stylist
from graphrec.looks.traits import knowledge, listed, read_cloth, read_cut


def piece(slot, title, category="", color="", pattern="", audience=""):
    return read_cut(slot, category, title, (), audience), read_cloth(color, pattern)


def stylist_of(*pieces):
    return Stylist(*zip(*pieces, strict=True))


@pytest.mark.parametrize(
    ("slot", "category", "title", "expected"),
    [
        ("shoes", "women's shoes", "Block Sandal in Black", "sandals"),
        ("shoes", "Footwear > Ankle Boots", "", "boots"),
        ("outerwear", "Coats & Jackets", "Edna", "jacket"),
        ("outerwear", "Coats & Jackets", "Edna Coat with Vest", "coat"),
        ("outerwear", "Outerwear > Puffer coat", "", "parka"),
        ("top", "Blouses", "Tilly top", "blouse"),
        ("top", "Tops", "Short Sleeve T-Shirts", "t-shirt"),
        ("bottom", "", "Pantalón corto", "shorts"),
        ("shoes", "", "レザーサンダル", "sandals"),
        ("accessory", "Watches", "", "watch"),
        ("top", "Oberteile", "Leibchen", ""),
    ],
)
def test_the_type_comes_from_the_title_or_else_the_category(slot, category, title, expected):
    assert read_cut(slot, category, title, ()).type == expected


def test_materials_and_attributes_shift_season_and_formality():
    assert read_cut("bottom", "", "Wool Trousers", ()).warmth == 1
    assert read_cut("top", "", "Sweater", ("sleeveless",)).warmth == 0
    assert read_cut("one_piece", "", "Dress", ("sequin",)).formality == 2
    assert read_cut("outerwear", "", "Sport Coat", ()).formality == 1


@pytest.mark.parametrize("title", ["Pyjama Shirt", "Bikini Top", "Lace Bralette"])
def test_what_is_worn_in_private_is_unseen_however_it_is_filed(title):
    assert read_cut("top", "Tops", title, ()).unseen


@pytest.mark.parametrize(
    ("a", "b", "why"),
    [
        (piece("shoes", "Sandals"), piece("outerwear", "Parka"), "seasons"),
        (piece("bottom", "Shorts"), piece("accessory", "Gloves"), "seasons"),
        (piece("bottom", "Joggers"), piece("shoes", "Pumps"), "occasions"),
        (piece("top", "", pattern="floral"), piece("bottom", "", pattern="leopard"), "loud"),
        (piece("top", "", color="red"), piece("bottom", "", color="green"), "colors"),
        (piece("accessory", "Hoops"), piece("accessory", "Earrings"), "two of a kind"),
        (piece("accessory", "Beanie"), piece("accessory", "Cap"), "two of a kind"),
        (piece("top", "Tee"), piece("top", "Polo"), "two of a kind"),
        (piece("top", "Sweater"), piece("accessory", "Tie"), "not worn together"),
        (piece("top", "Shirt", audience="men"), piece("bag", "Clutch"), "not worn together"),
    ],
)
def test_a_clash_is_named(a, b, why):
    stylist = stylist_of(a, b)
    assert stylist.clashes(np.array([0]), np.array([1])).all()
    assert stylist.objections(0, 1) == stylist.objections(1, 0)
    assert why in stylist.objections(0, 1)[0]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (piece("top", "Tee"), piece("outerwear", "Blazer")),
        (piece("top", "Shirt"), piece("top", "Cardigan")),
        (piece("top", "Shirt"), piece("accessory", "Tie")),
        (piece("top", "", "", "red", "floral"), piece("bottom", "", "", "red", "floral")),
        (piece("top", "", pattern="floral"), piece("bottom", "", pattern="pinstripe")),
        (piece("top", "", color="red"), piece("bottom", "", color="olive")),
        (piece("top", "Leibchen", color="weinrot"), piece("bottom", "Hose", color="grün")),
    ],
)
def test_what_is_worn_every_day_does_not_clash(a, b):
    assert stylist_of(a, b).objections(0, 1) == []


def test_classic_colors_come_before_neutral_ones_and_two_accents_last():
    colors = ["white", "grey", "blue", "yellow"]
    stylist = stylist_of(*(piece("top", "", color=color) for color in colors))
    [opinions] = stylist.opinions(np.array([2]), np.arange(4))
    assert opinions.tolist() == sorted(set(opinions.tolist()), reverse=True)


def test_a_belt_matches_the_shoes():
    belts = [piece("accessory", "Belt", color=color) for color in ("brown", "black")]
    stylist = stylist_of(piece("shoes", "Loafers", color="tan"), *belts)
    [[brown, black]] = stylist.opinions(np.array([0]), np.array([1, 2]))
    assert brown > 0 > black


def test_the_data_file_names_only_what_exists():
    known = knowledge()
    for section, kind in (("colors", "color"), ("patterns", "pattern")):
        names = {name for v in lexicon(kind).labels.values() for name in (v.name, v.family)}
        pairs = [pair for text in known[section].values() for pair in listed(text)]
        assert {name for pair in pairs for name in pair.split(" + ")} <= names
    types = {name: facts for slot in known["types"].values() for name, facts in slot.items()}
    for facts in types.values():
        assert {*listed(facts.get("avoids", "")), *listed(facts.get("needs", ""))} <= set(types)
