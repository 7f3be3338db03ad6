"""Single writes of items, stock and outfits."""

import pytest
from filelock import FileLock

from graphrec.errors import ConflictError, InputError, NotFoundError
from graphrec.store.catalog import read_items
from graphrec.store.schema import state
from graphrec.writes.events import Event


def item(shop, id):
    return read_items(shop.workspace.graph).loc[id]


def attributes(shop, id):
    rows = shop.workspace.graph.table("export/attributes").query("item == @id")
    return {row.kind: (row.name, row.source) for row in rows.itertuples()}


def public_outfits(shop):
    rows = shop.workspace.graph.table("export/outfits")
    return {id: sorted(items) for id, items in zip(rows.id, rows["items"], strict=True) if items}


def test_items_are_guessed_at_and_keep_what_a_row_leaves_out(shop):
    rows = [{"id": "NA", "title": "Midi dress", "color": "Navy Blue"}, {"id": "a", "price": 1.299}]
    with FileLock(shop.workspace.folder / "write.lock"):  # As while `train` runs.
        assert shop.catalog.put_items(rows).changed == 2
    assert item(shop, "NA").slot == "one_piece"
    assert attributes(shop, "NA") == {"color": ("navy", "catalog")}
    assert item(shop, "a")[["title", "slot", "price"]].tolist() == ["Shirt", "top", 1.299]
    marks = state(shop.workspace.graph)
    assert shop.catalog.put_items(rows).changed == 0
    shop.catalog.put_items([{"id": "a", "price": 5}])
    assert state(shop.workspace.graph) == marks, "a new price needs no new attributes or scores"


def test_one_bad_row_stops_all(shop):
    for bad in ({"id": "x", "price": -1}, {"id": "x", "prise": 1}, {"title": "x"}, {"id": ["x"]}):
        with pytest.raises(InputError, match="Row 2"):
            shop.catalog.put_items([{"id": "good"}, bad])
    with pytest.raises(NotFoundError, match="'x'"):
        shop.catalog.set_stock([{"id": "a", "stock": 0}, {"id": "x", "stock": 0}])
    with pytest.raises(InputError, match="the size's sku"):
        shop.catalog.set_stock([{"id": "a", "size": "M", "stock": 0}])
    assert shop.stats()["items"] == 5
    assert item(shop, "a").available


def test_an_item_is_available_while_a_size_is(shop):
    for rows, available in (
        ([{"sku": "s", "stock": 0}, {"sku": "m", "stock": 2, "available": True}], True),
        ([{"sku": "m", "stock": 0}], False),
        ([{"sku": "s", "stock": 1}], True),
        ([{"stock": 0}], False),
        ([{"available": True}], True),
    ):
        shop.catalog.set_stock([{"item_id": "a"} | row for row in rows])
        assert item(shop, "a").available == available


def test_hiding_and_corrections_outlast_imports_and_enrich(shop, folder_of):
    shop.catalog.hide("a")
    shop.catalog.hide("b")
    shop.catalog.correct("c", slot="bag", attributes={"color": "Red"})
    rows = "item_id,slot,color,available\na,top,navy,true\nb,bottom,navy,false\nc,shoes,green,true"
    shop.import_files(folder_of(items=rows))
    shop.enrich(offline=True)
    assert not item(shop, "a").available
    assert (item(shop, "c").slot, attributes(shop, "c")["color"]) == ("bag", ("red", "manual"))
    shop.catalog.hide("a", False)
    shop.catalog.hide("b", False)
    assert [item(shop, id).available for id in "ab"] == [True, False]
    shop.catalog.correct("c", attributes={"color": None})
    assert "color" not in attributes(shop, "c")


def test_a_shoppers_outfit_is_theirs_alone_until_approved(shop, activity):
    shop.catalog.put_outfit("o", ["a", "b"], "ann", source="shopper")
    assert not public_outfits(shop)
    assert activity("ann").liked == ["a", "b"]
    with pytest.raises(ConflictError):
        shop.catalog.put_outfit("o", ["a", "c"], "bob", source="shopper")
    with pytest.raises(NotFoundError):
        shop.events.record([Event("bob", "like", outfit="o")])
    with pytest.raises(NotFoundError):
        shop.catalog.remove_outfit("o", "bob")
    shop.catalog.approve_outfit("o")
    assert public_outfits(shop) == {"o": ["a", "b"]}
    shop.catalog.put_outfit("o", ["a", "c"], "ann", source="shopper")
    assert not public_outfits(shop), "a changed look needs approval again"
    shop.catalog.remove_outfit("o", "ann")
    assert activity("ann") is None


def test_a_hidden_outfit_stays_hidden_when_a_file_changes_it(shop, folder_of):
    shop.catalog.put_outfit("o", ["a", "b"])
    shop.catalog.hide_outfit("o")
    shop.import_files(folder_of(outfits="outfit_id,item_id\no,a\no,c\n"))
    assert not public_outfits(shop)
    shop.catalog.hide_outfit("o", False)
    assert public_outfits(shop) == {"o": ["a", "c"]}


def test_a_removed_item_takes_its_events_and_the_pairs_it_was_in(shop):
    shop.catalog.put_outfit("pair", ["a", "b"])
    shop.catalog.put_outfit("three", ["a", "b", "c"])
    shop.catalog.set_stock([{"id": "a", "sku": "s", "stock": 1}])
    shop.events.record([Event("ann", "purchase", "a")])
    shop.catalog.remove_item("a")
    assert public_outfits(shop) == {"three": ["b", "c"]}
    assert [shop.stats()[n] for n in ("items", "variants", "interactions")] == [4, 0, 0]


def says(shop, folder_of, word):
    """Of the item a, through a call or, if the word is text, a file."""
    if isinstance(word, dict):
        shop.catalog.set_stock([{"id": "a"} | word])
    else:
        header, row = word.split("=")
        shop.import_files(folder_of(items=f"item_id,{header}\na,{row}\n"))


@pytest.mark.parametrize("sold_out", [{"stock": 0}, {"available": False}])
def test_an_item_stays_sold_out_until_the_next_word_on_its_stock(shop, folder_of, sold_out):
    silent = ["category=Shirts", "sku,size=a-s,S"]
    restocks = [{"stock": 5}, {"available": True}, "available=true", {"sku": "a-s", "stock": 1}]
    for restock in (*restocks, "stock=9", *restocks):  # After that file, the item has a stock.
        for word in (sold_out, *silent):
            says(shop, folder_of, word)
            assert not item(shop, "a").available, word
        says(shop, folder_of, restock)
        assert item(shop, "a").available, restock


def test_the_newest_count_outranks_an_older_word_that_a_size_is_available(shop, folder_of):
    for word, available in (
        ({"sku": "a", "available": True}, True),
        ("stock=0", False),
        ({"stock": 2}, True),
    ):
        says(shop, folder_of, word)
        assert item(shop, "a").available == available


@pytest.mark.parametrize("turn", [1, -1])
def test_stock_does_not_bring_back_an_item_that_was_withdrawn(shop, folder_of, turn):
    for word in (*[{"stock": 0}, "available=false"][::turn], "stock=9"):
        says(shop, folder_of, word)
    assert not item(shop, "a").available


def test_an_edit_does_not_show_an_item_that_a_sync_has_hidden(shop, folder_of):
    shop.import_files(folder_of(items="item_id\nb\nc\n007\n7\n"), sync=True)
    shop.catalog.put_items([{"id": "a", "category": "Tops"}, {"id": "new", "category": "Tops"}])
    assert (item(shop, "a").available, item(shop, "new").available) == (False, True)
