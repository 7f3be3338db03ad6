import pytest

from graphrec import InputError

NAMES = ("id", "item_group_id", "title", "color", "size", "price", "availability", "age_group")
ENTRIES = [
    ("1", "g", "Tee - S", "Red", "S", "5.00 EUR", "out_of_stock", "kids"),
    ("2", "g", "Tee - M", "Red", "M", "1.299,00 EUR", "preorder", "kids"),
    ("3", "", "Boy Shirt", "Red", "", "75.00 USD", "in stock", "adult"),
]


def xml(tag):
    shipping = "<g:shipping><g:price>1.00 USD</g:price></g:shipping>"
    fields = (zip(NAMES, entry, strict=True) for entry in ENTRIES)
    entries = ("".join(f"<g:{name}>{value}</g:{name}>" for name, value in row) for row in fields)
    return "".join(f"<{tag}>{shipping}{entry}</{tag}>\n" for entry in entries)


FEEDS = {
    "rss.xml": f"<rss><channel><title>Shop</title>\n{xml('item')}</channel></rss>",
    "atom.xml": f"<feed><id>shop</id>{xml('entry')}</feed>".replace("\n", ""),
    "feed.tsv": "\n".join(map("\t".join, [NAMES, *ENTRIES])),
}


@pytest.mark.parametrize("name", FEEDS)
def test_sizes_of_a_group_fold_by_colour(name, save, read):
    path = save(name, FEEDS[name])
    assert read(path, "items", "item_id", "title", "price", "currency", "_audience") == [
        ("g:red", "Tee", 1299, "EUR", "kids"),
        ("3", "Boy Shirt", 75, "USD", None),
    ]
    assert read(path, "variants", "sku", "available") == [("1", False), ("2", True), ("3", True)]


def test_a_sale_price_counts_only_in_its_period(save, read):
    rows = [
        "id,link,image_link,price,sale_price,sale_price_effective_date",
        "a,,,10 USD,8 USD,2020-01-01T00:00-0800/2100-01-01T00:00-0800",
        "b,,,10 USD,8 USD,2020-01-01T00:00-0800/2020-02-01T00:00-0800",
    ]
    assert read(save("feed.csv", "\n".join(rows)), "items", "price") == [8, 10]


def test_a_feed_that_is_cut_short_is_refused(save, read):
    with pytest.raises(InputError, match=r"feed\.xml, line 4: not valid XML"):
        read(save("feed.xml", FEEDS["rss.xml"][:-40]), "items")
