"""Tables that are no known export: usual column names, and mappings."""

import pytest

from graphrec import InputError
from graphrec.ingest.plan import plan_import


def test_a_row_per_size_folds_into_an_item_per_colour(save, read):
    text = "Style Code,Name,Colour,Size,SKU,Qty,Price\n"
    path = save(
        "range.csv", text + "s1,Tee,Red,S,1,0,9\ns1,Tee,Red,M,2,3,11\ns1,Tee,Blue,M,3,1,8\n"
    )
    assert read(path, "items", "item_id", "price") == [("s1:red", 11), ("s1:blue", 8)]
    assert read(path, "variants", "sku", "stock") == [("1", 0), ("2", 3), ("3", 1)]


def test_an_items_stock_column_is_not_lost(save, read):
    assert read(save("a.csv", "sku,name,price,stock\nx,Tee,9,0\n"), "variants", "stock") == [0]


def test_a_draft_is_hidden(save, read):
    path = save("products.csv", "id,name,status\na,Tee,Active\nb,Cap,Draft\n")
    assert read(path, "items", "available") == [True, False]


def test_order_lines_count_in_pieces_unless_undone(save, read):
    text = (
        "Order Number,Customer,Product ID,Qty,Status\n1,u,a,2,paid\n2,u,b,1,Cancelled\n3,u,c,-1,\n"
    )
    assert read(save("sales.csv", text), "interactions", "item_id", "order_id") == [("a", "1")] * 2


def test_a_customer_list_never_becomes_a_catalogue(save):
    with pytest.raises(InputError, match="no export that graphrec knows"):
        plan_import([save("people.csv", "id,name,email,type\n1,Ann,ann@example.com,vip\n")], None)


def test_an_unknown_table_gets_a_mapping_to_start_from(save, read):
    path = save("Spring [1].csv", "Artikel,Titel,Preis\n007,Bluse,9\n")
    with pytest.raises(InputError) as refusal:
        plan_import([path], None)
    printed = str(refusal.value).partition("\n\n")[2]
    with pytest.raises(InputError, match="item_id must name a column"):
        plan_import([path], str(save("mapping.toml", printed)))
    mapping = str(save("mapping.toml", printed.replace('item_id = ""', 'item_id = "Artikel"')))
    assert read(path, "items", "item_id", "title", mapping=mapping) == [("007", "Bluse")]


MAPPING = """
[interactions]
file = "log_*.csv"
test_from = 2026-02-01
columns = { user_id = "who", item_id = "i{what:.2}", event = "how", timestamp = "when" }
values.event = { gekauft = "purchase" }
"""


def test_a_mapping_fills_templates_renames_values_and_splits_by_date(save, read):
    path = save("log_1.csv", "who,what,how,when\nu,123,Gekauft,2026-01-31\nu,456,view,2026-02-01\n")
    columns = ("item_id", "event", "split")
    rows = read(path, "interactions", *columns, mapping=str(save("m.toml", MAPPING)))
    assert rows == [("i12", "purchase", None), ("i45", "view", "test")]


def test_a_mapping_names_the_column_that_the_file_lacks(save):
    with pytest.raises(InputError, match="lacks columns that the mapping names: how, when"):
        plan_import([save("log_1.csv", "who,what\nu,1\n")], str(save("m.toml", MAPPING)))


def test_a_folder_says_what_it_passed_over(save, tmp_path):
    save("items.csv", "item_id\na\n")
    save("catalog_notes.txt", "Remember the milk\n")
    save("test_questions.csv", "question,candidate,label\n1,a,1\n")
    assert "catalog_notes.txt, test_questions.csv" in plan_import([tmp_path], None).notes[0]
