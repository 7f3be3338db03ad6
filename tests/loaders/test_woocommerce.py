import pytest

from graphrec import InputError

HEADER = (
    "ID,Type,SKU,Name,Published,Visibility in catalog,Description,In stock?,Stock,Sale price,"
    "Date sale price ends,Regular price,Categories,Images,Parent,Cross-sells,Attribute 1 name,"
    "Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)\n"
)
ROWS = r"""1,variable,tee,Tee,1,visible,a\nb,1,,,,,"Sale, Men > Tops","all.jpg, b.jpg",,id:5,Color,"Red, Blue",Size,"S, M"
2,variation,tee-r,Tee - Red,1,visible,,1,3,8,,10,,red.jpg,tee,,Color,Red,Size,S
3,variation,,Tee - Blue,1,visible,,0,,8,2020-01-01,10,,,id:1,,Color,Blue,Size,M
5,simple,,Cap &amp; pin,-1,visible,,backorder,0,,,"1,5",Hats\, caps,,,,,,,
6,"simple, virtual",g,Dress voucher,1,hidden,,1,,,,50,,,,,,,,
"""  # noqa: E501


@pytest.fixture
def export(save):
    return save("wc-product-export.csv", HEADER + ROWS.replace(r"Hats\, caps", r'"Hats\, caps"'))


def test_variations_fold_by_colour_at_the_price_of_today(export, read):
    assert read(export, "items", "item_id", "price", "image", "category", "description")[:2] == [
        ("tee:red", 8, "red.jpg", "Men > Tops", "a\nb"),
        ("tee:blue", 10, "all.jpg", "Men > Tops", "a\nb"),
    ]
    assert read(export, "variants", "sku", "available")[:3] == [
        ("tee-r", None),
        ("id:3", False),
        ("id:5", True),
    ]


def test_drafts_are_hidden_and_what_is_virtual_is_not_worn(export, read):
    assert read(export, "items", "title", "category", "available", "_slot")[2:] == [
        ("Cap & pin", "Hats, caps", False, "accessory"),
        ("Dress voucher", None, False, "other"),
    ]


def test_cross_sells_are_pairings(export, read):
    assert read(export, "pairings", "product_id", "_partners")[0] == ("tee", "id:5")


def test_a_sale_that_may_or_may_not_be_over_is_an_error(save, read):
    rows = ROWS.replace("2020-01-01", "03/04/2026").splitlines()[:3]
    with pytest.raises(InputError, match="line 4: the sale's date '03/04/2026' does not show"):
        read(save("a.csv", HEADER + "\n".join(rows)), "items")


def test_a_variation_needs_its_parent(save, read):
    with pytest.raises(InputError, match="line 2: the variation's parent 'tee'"):
        read(save("a.csv", HEADER + ROWS.splitlines()[1]), "items")
