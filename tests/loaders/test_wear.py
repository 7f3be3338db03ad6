import pytest

from graphrec.loaders.wear import guess_audience, guess_slot


@pytest.mark.parametrize(
    ("category", "title", "slot"),
    [
        ("Women > Shirt Dresses", "", "one_piece"),
        ("Dress Shirts", "", "top"),
        ("Sale", "Wrap dress with belt", "one_piece"),
        ("Knitwear", "Ribbed skirt", "bottom"),
        ("Knitwear", "Anna", "top"),
        ("Accessories", "Canvas tote", "bag"),
        ("Accessories", "Scented candle", "other"),
        ("Swimwear > Bottoms", "", "other"),
        ("Tops", "Blazer-style Anna", "top"),
        ("", "Chaqueta camisa de lana", "outerwear"),
        ("Pantalones", "", "bottom"),
        ("", "シャツワンピース", "one_piece"),
        ("靴下", "", "accessory"),
        ("Music", "Album", None),
    ],
)
def test_slot(category, title, slot):
    assert guess_slot(category, title) == slot


@pytest.mark.parametrize(
    ("evidence", "audience"),
    [
        ({"category": "Women's Tops"}, "women"),
        ({"category": "Hombre > Camisas"}, "men"),
        ({"category": "", "title": "キッズ パーカー"}, "kids"),
        ({"category": "Tops", "title": "Baby blue boy shirt"}, None),
        ({"category": "Tops", "tags": "Men's, sale, Iron Man"}, "men"),
        ({"category": "Unisex hats", "tags": "woman"}, "unisex"),
        ({"category": "Tops", "stated": "female toddler"}, "kids"),
    ],
)
def test_audience(evidence, audience):
    assert guess_audience(**evidence) == audience


def test_a_title_outvotes_the_category_only_with_support():
    assert guess_slot("Shirts", "Linen Blazer") == "top"
    assert guess_slot("Shirts", "Linen Blazer", tags="sale, jackets") == "outerwear"
    assert guess_slot("Lingerie", "Camisole", standard="Clothing > Shirts & Tops") == "top"
