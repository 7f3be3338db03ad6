import pytest

from graphrec import InputError
from graphrec.store.schema import state

HEADER = "item_id,title,category,price\n"
ROWS = ["a,Anna,Tops,1\n", "b,Bea,Tops,2\n", "c,Cleo,Vests,3\n"]
SHOWN = "MATCH (i:Item) WHERE i.available AND coalesce(i.in_stock, true) RETURN i.id ORDER BY i.id"


@pytest.fixture
def catalogue(shop, folder_of):
    def load(*rows, **options):
        return shop.import_files(folder_of(items=HEADER + "".join(rows)), **options)

    load(*ROWS)
    return load


def test_only_what_changed_is_written(shop, catalogue, item):
    mark = state(shop.workspace.graph)["catalog"]
    assert catalogue(ROWS[0], "b,Bea,Tops,5\n").changed["items"] == 1
    assert item(shop, "b")["price"] == 5
    assert state(shop.workspace.graph)["catalog"] == mark, "a new price needs no new attributes"


def test_a_manual_edit_outlasts_imports_until_it_is_released(shop, catalogue, item):
    edit = shop.workspace.graph.write_text
    edit("MATCH (i:Item {id: 'a'}) SET i.slot = 'bag', i.title = 'Mine', i.available = false")
    for _ in range(2):
        report = catalogue("a,Annabel,Tops,7\n")
        names = ("slot", "title", "available", "price")
        assert [item(shop, "a")[name] for name in names] == ["bag", "Mine", False, 7]
        assert "title of a" in " ".join(report.notes)
    edit("MATCH (i:Item {id: 'a'}) REMOVE i.manual")
    catalogue("a,Annabel,Tops,7\n")
    assert item(shop, "a")["title"] == "Annabel"


def test_corrections_outrank_later_guesses(shop, catalogue, folder_of, item):
    shop.import_files(folder_of(items="item_id,slot,audience\na,bag,men\n"))
    (shop.workspace.folder / "categories.toml").write_text('vests = { slot = "top" }')
    catalogue(*ROWS)
    assert (item(shop, "a")["slot"], item(shop, "a")["audience"]) == ("bag", "men")
    assert item(shop, "c")["slot"] == "top"


def test_sync_hides_what_is_gone_until_it_is_back(shop, catalogue, folder_of, ask):
    assert "hidden (1): c" in catalogue(*ROWS[:2], sync=True, dry_run=True).notes[0]
    catalogue(*ROWS[:2])
    assert ask(shop, SHOWN) == ["a", "b", "c"]
    catalogue(*ROWS[:2], sync=True)
    shop.import_files(folder_of(items="item_id,price\nc,4\n"))
    assert ask(shop, SHOWN) == ["a", "b"]
    catalogue(*ROWS, sync=True)
    assert ask(shop, SHOWN) == ["a", "b", "c"]


@pytest.mark.parametrize("rows", [[], ["a,Anna,Tops,9\n"]])
def test_sync_refuses_to_hide_most_of_the_catalogue(rows, shop, catalogue, whole_graph):
    before = whole_graph(shop)
    with pytest.raises(InputError, match=r"would hide \d of 3"):
        catalogue(*rows, sync=True)
    assert whole_graph(shop) == before


def test_a_rejected_row_is_not_gone(shop, catalogue, ask):
    catalogue(*ROWS[:2], "c,Cleo,Vests,?\n", sync=True, skip_bad_rows=True)
    assert ask(shop, SHOWN) == ["a", "b", "c"]


def test_a_colour_or_size_that_a_product_has_lost_is_not_for_sale(shop, folder_of, ask):
    header = "Handle,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Inventory Qty\n"
    rows = ["tee,Color,Red,Size,S,0\n", "tee,,Red,,M,5\n", "tee,,Blue,,S,5\n"]
    for listed, shown in ((3, ["tee:blue", "tee:red"]), (1, []), (2, ["tee:red"])):
        shop.import_files(folder_of(export=header + "".join(rows[:listed])))
        assert ask(shop, SHOWN) == shown


def test_a_row_that_cannot_be_read_may_be_of_any_item(shop, catalogue, ask):
    report = catalogue(*ROWS[:2], "c,Cleo, slim,Vests,3\n", sync=True, skip_bad_rows=True)
    assert ask(shop, SHOWN) == ["a", "b", "c"]
    assert "No item is hidden" in " ".join(report.notes)


def test_an_item_that_has_lost_every_size_is_not_for_sale(shop, folder_of, ask):
    def load(sizes):
        files = folder_of(items=HEADER + "".join(ROWS), variants=f"item_id,sku\n{sizes}\n")
        return shop.import_files(files, sync=True)

    load("a,a-s\nb,b-s")
    with pytest.raises(InputError, match="every size from 2 of 2"):
        load("c,c-s")
    assert "any more (1): b" in " ".join(load("a,a-s").notes)
    assert ask(shop, SHOWN) == ["a", "c"]
    load("a,a-s\nb,b-m")
    assert ask(shop, SHOWN) == ["a", "b", "c"]
