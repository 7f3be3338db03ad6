"""Listings and gaps."""

import pytest

from graphrec.errors import InputError, NotFoundError
from tests.small_shop import ODD_IDS, tables


@pytest.fixture(scope="module")
def shop(empty_shop, tmp_path_factory):
    shop, folder = empty_shop(), tmp_path_factory.mktemp("files")
    for name, table in tables().items():
        table.to_csv(folder / f"{name}.csv", index=False)
    shop.import_files(folder)
    shop.catalog.hide("red-top-0")
    shop.catalog.set_stock([{"item_id": "red-top-1", "stock": 0}])
    shop.catalog.hide_outfit("red-look-01", True)
    shop.catalog.put_outfit("mine", ["navy-shoes-0", "dress"], user="red-fan-0", source="shopper")
    return shop


def ids(page):
    return [entry.id for entry in page.entries]


def test_the_pages_hold_every_item_once(shop):
    pages = [shop.studio.listings.items(number, 20) for number in (1, 2, 3, 4)]
    assert [id for page in pages for id in ids(page)] == sorted(tables()["items"].item_id)
    assert {(page.total, page.last) for page in pages} == {(47, 3)}


def test_items_are_found_by_id_title_category_slot_and_status(shop):
    items = shop.studio.listings.items
    assert [ids(items(search=odd))[0] for odd in ODD_IDS] == ODD_IDS
    assert items(search="NAVY BOT").total == 7
    assert ids(items(search="dresses")) == ids(items(slot="one_piece")) == ["dress"]
    assert ids(items(status="hidden")) == ["red-top-0"]
    assert ids(items(status="sold_out")) == ["red-top-1"]
    assert items(search="red", slot="top", status="for_sale").total == 4
    with pytest.raises(InputError, match="no slot 'hat'"):
        items(slot="hat")
    with pytest.raises(NotFoundError, match="'gone'"):
        shop.studio.listings.item("gone")


def test_private_and_hidden_looks_are_listed_with_their_pieces(shop):
    outfits = shop.studio.listings.outfits
    [mine] = outfits(status="waiting").entries
    assert mine.maker == "red-fan-0"
    assert [item.id for item in mine.items] == ["dress", "navy-shoes-0"]
    assert ids(outfits(search="dress")) == ids(outfits(search="red-fan-0")) == ["mine"]
    assert ids(outfits(status="hidden")) == ["red-look-01"]
    assert (outfits(status="public").total, shop.studio.listings.waiting_looks()) == (59, 1)


def test_users_with_an_account_come_first(shop):
    account = shop.accounts.register("mia@example.com", "correct horse battery").account
    users = shop.studio.listings.users
    assert ids(users(size=2)) == [account.user, "navy-fan-0"]
    assert (users().total, ids(users(search="MIA@"))) == (25, [account.user])
    [fan] = users(search="red-fan-0").entries
    assert (fan.purchases, fan.looks, fan.email) == (6, 1, None)
    assert [did for did, _ in shop.studio.listings.history("red-fan-0", 2)] == ["purchased"] * 2


def test_gaps_name_the_items_that_lack_something(shop):
    gaps = {gap.name: gap.items for gap in shop.studio.gaps.all(examples=20)}
    assert ids(gaps["stock"]) == ["red-top-1"]
    assert set(ids(gaps["looks"])) == {*ODD_IDS, "dress", "mens"}
    assert gaps["photo"].total == 45 and not {"slot", "price", "title"} & gaps.keys()
    assert ids(shop.studio.gaps.get("photo", 2, 10).items) == ids(gaps["photo"])[10:]


def test_coverage_tells_whose_looks_cannot_be_whole(shop):
    women, men = shop.studio.gaps.coverage()
    assert (women.lacking, women.items["top"], women.items["accessory"]) == ([], 10, 9)
    assert (men.audience, men.lacking) == ("men", ["top", "shoes"])
