import gzip
import io
import json
import re
import zipfile

import openpyxl
import pandas as pd
import pytest

from graphrec import InputError
from graphrec.ingest.plan import plan_import
from graphrec.loaders import limits

CLEAN = "item_id,title,price\n007,Café blouse,19.5\nNA,Größe skirt,1299\n"
ROWS = [("007", "Café blouse", 19.5), ("NA", "Größe skirt", 1299)]
RECORDS = [dict(zip(("item_id", "title", "price"), row, strict=True)) for row in ROWS]


def zipped(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


SAVED = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "german.csv": "sep=;\nItem ID;Title;Price\n007;Café blouse;19,50\nNA;Größe skirt;1.299,00 €\n",
    "titled.csv": "Spring range,,\n\n" + CLEAN.replace("\n", ",,\n\n"),
    "joined.csv": CLEAN.replace("NA,", "item_id,title,price\nNA,"),
    "summed.csv": CLEAN + "Total,,1318.5\n",
    "usual.csv": CLEAN.replace("item_id,title", "Product ID,Name"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "mailed.zip": zipped("export.csv", CLEAN),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS),
    "typed.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name, save, read):
    assert read(save(name, SAVED[name]), "items", "item_id", "title", "price") == ROWS


@pytest.mark.parametrize("title", ["Roë Mîfé-Muçnôlô", "鼻豹壳诫", "<meta charset=latin1> é"])
def test_utf8_is_never_taken_for_another_encoding(title, save, read):
    assert read(save("a.csv", f"item_id,title\na,{title}\n"), "items", "title") == [title]


def test_japanese_excel(save, read):
    text = '商品コード,商品名,価格\n1,ワンピース,"12,420"\n'
    path = save("a.csv", text.encode("cp932"))
    assert read(path, "items", "title", "price", "_slot") == [("ワンピース", 12420, "one_piece")]


def test_each_worksheet_is_a_table_and_ids_are_as_excel_shows_them(tmp_path, read):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    items, looks = book.create_sheet("Items"), book.create_sheet("Outfits")
    for row in (["item_id", "price"], [7, 1.299], [1234567890123.0, 0.1 + 0.2]):
        items.append(row)
    items["A2"].number_format = "000"
    for row in (["outfit_id", "item_id"], ["o", "007"]):
        looks.append(row)
    book.save(path := tmp_path / "shop.xlsx")
    assert read(path, "items", "item_id", "price") == [("007", 1.299), ("1234567890123", 0.3)]
    assert read(path, "outfits", "item_id") == ["007"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('item_id,title,price\na,"two\nlines",1\nb,x,cheap\n', "line 4: price 'cheap' is not a"),
        ("item_id,title\na,Red, long\n", "line 2: more cells than the header"),
        ('item_id,title\na,"Red\nb,"Blue"\n', "line 2: a quote is never closed"),
        ('item_id,title\na,x\nb,"Cut of', "line 3: a quote is never closed"),
        ("item_id,title\na,x\na,y\n", "line 3: an earlier row has this item_id"),
        ("item_id,title\n,x\n", "line 2: item_id is empty"),
        ("item_id\n1.23457E+12\n", "line 2: item_id was rounded by a spreadsheet"),
        (f"item_id\n{'a' * 251}\n", "line 2: item_id is longer than 250"),
        ("item_id,listed_at\na,03/04/2026\n", "line 2: listed_at '03/04/2026' does not show"),
        ("item_id,price,Price\na,1,2\n", "price stands twice"),
        ("", "holds no table"),
        (bytes(range(256)) * 4, "is not text"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(content, message, save):
    with pytest.raises(InputError, match=f"items.csv.*{re.escape(message)}"):
        plan_import([save("items.csv", content)], None)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv.gz", "a.zip", "a.json", "a.xls"])
def test_a_damaged_file_gets_a_message(name, save):
    with pytest.raises(InputError, match=name):
        plan_import([save(name, CLEAN)], None)


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.zip", "a.xlsx"])
def test_size_is_limited_as_saved_and_as_unpacked(name, save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    big = b"a\n" * 2**20
    packed = {"a.csv": big, "a.csv.gz": gzip.compress(big)}.get(name) or zipped("a.csv", big)
    with pytest.raises(InputError, match="more than 1 MiB"):
        plan_import([save(name, packed)], None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<a>" * 10**5, "nested more than 32"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "declares entities"),
        ("a.jsonl", "[" * 10**5, "nested more than 32"),
        ("a.jsonl", '{"item_id":' + "[" * 40 + "1" + "]" * 40 + "}", "nested more than 32"),
        ("a.csv", "item_id," + ",".join(f"c{n}" for n in range(1000)), "1,000 columns"),
    ],
    ids=range(5),
)
def test_nesting_and_width_are_limited(name, content, message, save):
    with pytest.raises(InputError, match=message):
        plan_import([save(name, content)], None)
