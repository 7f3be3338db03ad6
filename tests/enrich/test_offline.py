import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from graphrec.domain import KINDS, SLOTS
from graphrec.encode.features import Encoders
from graphrec.enrich.offline import COLUMNS, extract
from graphrec.enrich.vocabulary import known_values
from graphrec.photos import PhotoStore

FIELDS = ["product_id", "title", "description", "category", "slot", "audience", "brand", "details"]
BLANK = dict.fromkeys([*FIELDS, "photo", *KINDS], "")


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("features")
    return Encoders(PhotoStore(folder / "photos"), folder, "none", "none")


def catalog(rows):
    return pd.DataFrame([BLANK | row for row in rows], columns=list(BLANK)).rename(index=str)


def photo(encoders, *bands):
    picture = Image.new("RGB", (60, 90), "#f2f2f2")
    for number, color in enumerate(bands):
        ImageDraw.Draw(picture).rectangle((12, 15 + 60 * number // len(bands), 48, 75), color)
    picture.save(content := io.BytesIO(), "PNG")
    return encoders.photos.add(content.getvalue())


def names(encoders, **cells):
    return set(extract(catalog([cells]), encoders)["name"])


def answers(encoders, rows, method):
    found = extract(catalog(rows), encoders)
    return {int(row.item_id): row.name for row in found.itertuples() if row.method == method}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Navy striped V-neck top", {"navy", "stripe", "v-neck"}),
        ("Top with short sleeves", {"short sleeve"}),
        ("Short dress with long, wide sleeves", {"short", "long sleeve", "wide sleeve"}),
        ("Short, puff-sleeved dress", {"puff sleeve"}),
        ("Black short sleeve top", {"black", "short sleeve"}),
        ("Blazer with gold-coloured buttons and a striped lining. Lined.", set()),
        ("Coat lined with leopard print satin, no hood", set()),
        ("Blouse with flared sleeves and lace at the hem", {"bell sleeve"}),
        ("Shirt. Pair it with a black maxi skirt. Also available in red.", set()),
        ("Regular fit high waist jeans", {"regular fit"}),
        ("Circle print dress with a full skirt", set()),
        ("Check out this Olive top", set()),
        ("Vestido largo rojo de rayas con manga corta", {"long", "red", "stripe", "short sleeve"}),
        ("Chaqueta con botones dorados y forro de cuadros, sin capucha", set()),
        ("ネイビーの花柄ロングワンピース 半袖", {"navy", "floral", "long", "short sleeve"}),
        ("パフスリーブＶネックブラウス", {"puff sleeve", "v-neck"}),
        ("ゴールドのボタンが特徴。新作をチェックしてください。", set()),
        ("赤ちゃんのシャツ。フレアスカートと合わせて。", set()),
        ("Shirt.\nFit: Loose\nColour: Sand", {"relaxed", "sand"}),
        ("シャツ\n柄：ボーダー\n着丈：ショート", {"stripe", "short"}),
    ],
)
def test_descriptions_are_read(encoders, text, expected):
    assert names(encoders, description=text, slot="top") == expected


def test_titles_name_colours_but_brands_do_not(encoders):
    assert names(encoders, title="Jane Dress - Olive") == {"olive"}
    assert names(encoders, title="Red Wing boots", brand="Red Wing") == set()


def test_shoes_have_no_neck_or_length(encoders):
    assert names(encoders, title="Knee-length boots with a high neck", slot="shoes") == set()


def test_a_title_shared_by_colourways_gives_no_colour(encoders):
    assert answers(encoders, [{"product_id": "p", "title": "Black tee"}] * 2, "text") == {}


def test_a_column_outranks_text_and_text_outranks_the_photo(encoders):
    picture = photo(encoders, "#222a45")
    rows = [
        {"color": "ROJO", "title": "Blue top", "photo": picture},
        {"color": "n/a", "title": "Indigo top", "photo": picture},
        {"title": "Mr Orange top", "photo": picture},
    ]
    assert extract(catalog(rows), encoders).to_numpy().tolist() == [
        ["0", "color", "red", "catalog", "column"],
        ["1", "color", "indigo", "offline", "text"],
        ["2", "color", "navy", "offline", "photo"],
    ]


@pytest.mark.parametrize(
    ("bands", "expected"),
    [
        (["#151515"], {"black"}),
        (["#fdfdfd"], {"white"}),
        (["#b81c28"], {"red"}),
        (["#cbb79e", "#cbb79e", "red"], {"beige"}),
        (["red", "blue", "green", "yellow"], set()),
    ],
)
def test_a_photo_gives_its_main_colour(encoders, bands, expected):
    assert names(encoders, photo=photo(encoders, *bands)) == expected


def test_jewellery_is_gold_and_not_beige(encoders):
    assert names(encoders, photo=photo(encoders, "#d8bf90"), category="Earrings") == {"gold"}


def test_a_shops_own_colour_names_are_learned_but_not_forced_on_other_colours(encoders):
    random = np.random.default_rng(0)
    shades = {"Atlantic": (30, 60, 130), "Red": (190, 30, 40), "": (40, 140, 70)}
    rows = [
        {
            "color": label if number >= 6 else "",
            "photo": photo(encoders, tuple(random.integers(-9, 9, 3) + shade)),
        }
        for number, (label, shade) in enumerate([*shades.items()] * 20)
    ]
    learned = answers(encoders, rows, "classifier")
    assert learned == {0: "atlantic", 1: "red", 3: "atlantic", 4: "red"}


def necks(labels):
    titles = ["Fjord winter knit", "Breeze summer tee"]
    return [
        {"title": titles[number % 2], "slot": "top", "neck": label}
        for number, label in enumerate(labels)
    ]


def test_labels_spread_only_to_slots_that_have_them(encoders):
    rows = necks(["", "", *["turtleneck", "v-neck"] * 20])
    rows += [rows[0] | {"slot": "shoes"}, rows[0] | {"slot": "outerwear"}]
    assert answers(encoders, rows, "classifier") == {0: "turtleneck", 1: "v-neck"}


def test_labels_that_cannot_be_predicted_do_not_spread(encoders):
    labels = np.random.default_rng(0).choice(["turtleneck", "v-neck", ""], 120, p=[0.7, 0.1, 0.2])
    assert answers(encoders, necks(labels.tolist()), "classifier") == {}


def test_labels_do_not_spread_to_items_unlike_all_labelled_ones(encoders):
    rows = necks(["turtleneck", "v-neck"] * 20) + [{"title": "Fjord shirt", "slot": "top"}] * 20
    assert answers(encoders, rows, "classifier") == {}


@pytest.mark.parametrize("count", [0, 3])
def test_ids_alone_give_nothing_and_need_no_encoder(count):
    found = extract(catalog([{}] * count), None)
    assert found.empty
    assert tuple(found.columns) == COLUMNS


PHRASES = st.sampled_from([name for kind in KINDS for name in known_values(kind)])
TEXTS = st.lists(PHRASES | st.text(max_size=8), max_size=4).map(" ".join)
ROWS = st.fixed_dictionaries(
    {"title": TEXTS, "details": TEXTS, "color": TEXTS, "slot": st.sampled_from(SLOTS)}
)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(ROWS, max_size=5))
def test_one_value_a_kind_whatever_the_text_and_the_row_order(encoders, rows):
    found = extract(catalog(rows), encoders)
    assert not found.duplicated(["item_id", "kind"]).any()
    assert (found["name"] != "").all()
    assert found.equals(extract(catalog(rows)[::-1], encoders))
