import pytest

from graphrec.loaders.formats.shopify import COMPLEMENTARY

OLD = (
    "Handle,Title,Body (HTML),Type,Published,Status,Option1 Name,Option1 Value,Option2 Name,"
    "Option2 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,"
    "Variant Inventory Policy,Variant Price,Image Src,Image Alt Text,Variant Image\n"
)
NEW = (
    "URL handle,Title,Description,Type,Published on online store,Status,Option1 name,Option1 value,"
    "Option2 name,Option2 value,SKU,Inventory tracker,Inventory quantity,"
    "Continue selling when out of stock,Price,Product image URL,Image alt text,Variant image URL\n"
)
ROWS = """\
tee,Tee,<p>Soft</p>,Women's Tops,TRUE,active,Size,S,Colour,Red,'01,shopify,0,deny,8,red.jpg,,red.jpg
tee,,,,,,,M,,Red,'02,shopify,2,deny,10,main.jpg,,
tee,,,,,,,S,,Sky Blue,'03,shopify,0,continue,12,x.jpg,Tee in sky blue,
tee,,,,,,,S,,Green,,,0,deny,12,,,
tee,,,,,,,,,,,,,,,back.jpg,,
mug,Mug,,Accessories,TRUE,draft,Title,Default Title,,,m,shopify,1,deny,5,,,
cap,Cap,,,FALSE,active,Title,Default Title,,,c,shopify,1,deny,5,,,
"""


@pytest.fixture(params=[OLD, NEW], ids=["old", "new"])
def export(request, save):
    return save("products_export_1.csv", request.param + ROWS)


def test_each_colour_is_an_item_with_its_own_photo_and_the_price_that_can_be_paid(export, read):
    assert read(export, "items", "item_id", "image", "price", "description")[:3] == [
        ("tee:red", "red.jpg", 10, "Soft"),
        ("tee:sky-blue", "x.jpg", 12, "Soft"),
        ("tee:green", "main.jpg", 12, "Soft"),
    ]


def test_untracked_and_oversold_sizes_can_be_bought_without_stock(export, read):
    assert read(export, "variants", "sku", "stock", "available")[:4] == [
        ("01", 0, None),
        ("02", 2, None),
        ("03", 0, True),
        ("tee:green:S", 0, True),
    ]


def test_drafts_and_unpublished_products_are_hidden(export, read):
    assert read(export, "items", "available", "_slot", "_audience")[2:] == [
        (True, "top", "women"),
        (False, "other", None),
        (False, "accessory", None),
    ]


OPTIONS = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO"


@pytest.mark.parametrize(
    "text",
    [
        f"{OPTIONS},Shop,Depot\ntee,Tee,Color,Red,'01,,,2,3\ntee,,,Blue,'02,,,not stocked,-1\n",
        f"{OPTIONS},Location,Available (not editable),On hand (current)\n"
        "tee,Tee,Color,Red,'01,,,Shop,2,9\ntee,Tee,Color,Red,'01,,,Depot,3,9\n"
        "tee,Tee,Color,Blue,'02,,,Shop,not stocked,not stocked\n",
    ],
    ids=["available", "all states"],
)
def test_inventory_is_summed_over_locations(text, save, read):
    path = save("inventory_export.csv", text)
    rows = read(path, "variants", "item_id", "sku", "stock")
    assert rows == [("tee:red", "01", 5), ("tee:blue", "02", 0)]
    assert read(path, "items", "item_id") == []


def test_a_file_of_pairings_alone_describes_no_item(save, read):
    path = save("a.csv", f"Handle,Title,{COMPLEMENTARY}\ntee,Tee,cap; mug\n")
    assert read(path, "pairings", "product_id", "_partners") == [("tee", "cap\nmug")]
    assert read(path, "items", "item_id") == []
