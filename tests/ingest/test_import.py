import csv
import json

import numpy as np
import pytest

from graphrec import InputError
from graphrec.encode.items import item_features
from graphrec.ingest import history
from graphrec.store.catalog import read_items

IDS = ["007", "7", "7.0", "NA", "1e5", "ß", "ss", "o'neil", 'a"b', "a/b", "null", "}) DELETE n //"]
FILES = {
    "items": "item_id,title,category,price\na,Tee,Tops,9\nb,Jeans,Trousers,20\n",
    "variants": "item_id,sku,stock\na,a1,0\n",
    "outfits": "outfit_id,item_id,user_id,split\no,a,u,\no,b,,\nt,a,v,\nt,b,,test\n",
    "interactions": "user_id,item_id,timestamp\nu,a,2026-01-01\nu,a,2026-01-01\nu,gone,\n",
}


def test_ids_stay_themselves(shop, folder_of, ask):
    cells = ['"{}"'.format(id.replace('"', '""')) for id in IDS]
    events = "user_id,item_id\n" + "\n".join(f"{cell},{cell}" for cell in cells)
    shop.import_files(folder_of(items="item_id\n" + "\n".join(cells), interactions=events))
    pairs = ask(shop, "MATCH (u:User)-[:PURCHASED]->(i:Item) RETURN [u.id, i.id]")
    assert sorted(pairs) == sorted([id, id] for id in IDS)


def test_a_second_import_changes_nothing(shop, folder_of, whole_graph):
    folder = folder_of(**FILES)
    first, once = shop.import_files(folder), whole_graph(shop)
    assert first.changed["interactions"] == shop.stats()["interactions"] == 3
    assert "(1): gone. Their 1 rows of interactions are kept" in " ".join(first.notes)
    assert not any(shop.import_files(folder).changed.values())
    assert whole_graph(shop) == once


def test_equal_rows_in_different_batches_are_each_stored_once(shop, folder_of, monkeypatch):
    monkeypatch.setattr("graphrec.store.graph._BATCH", 2)
    folder = folder_of(interactions="user_id,item_id\n" + "ann,tee\n" * 5)
    for _ in range(2):
        shop.import_files(folder)
        assert shop.stats()["interactions"] == 5


def test_a_rerun_mends_an_import_that_was_cut_short(
    empty_shop, folder_of, whole_graph, monkeypatch
):
    folder = folder_of(**FILES)
    (shop := empty_shop()).import_files(folder)
    once = whole_graph(shop)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(history, "write_events", interrupt)
        (shop := empty_shop()).import_files(folder)
    shop.import_files(folder)
    assert whole_graph(shop) == once


def test_a_row_marked_test_anew_leaves_no_trace_for_training(shop, folder_of):
    for split in ("train", "test"):
        shop.import_files(folder_of(interactions=f"user_id,item_id,split\nu,a,{split}\n"))
    counts = shop.stats()
    assert (counts["users"], counts["interactions"], counts["test_interactions"]) == (0, 0, 1)


BAD = {
    "items": "item_id,price\na,1\n=b,cheap\nc,1,stray\n",
    "outfits": "outfit_id,item_id,split\no,a,\no,c,tset\n",
}


def test_a_bad_row_stops_the_import_before_anything_is_written(shop, folder_of, cli):
    message = cli(shop, "import", folder_of(**BAD), status=1).stderr
    assert "items.csv, line 3: price 'cheap'" in message and "--skip-bad-rows" in message
    assert shop.stats()["items"] == 0


def test_bad_rows_can_be_skipped_and_are_listed(shop, folder_of):
    shop.import_files(folder_of(**BAD), skip_bad_rows=True)
    assert (shop.stats()["items"], shop.stats()["outfits"]) == (1, 0)
    with (shop.workspace.folder / "rejects.csv").open() as file:
        rejects = [(row["line"], row["item_id"]) for row in csv.DictReader(file)]
    assert rejects == [("3", "'=b"), ("4", ""), ("2", "a"), ("3", "c")]


def test_a_dry_run_shows_rows_and_guesses_and_writes_nothing(shop, folder_of, cli):
    shown = cli(shop, "import", folder_of(**FILES), "--dry-run").stdout
    assert all(text in shown for text in ("Jeans", "bottom", "categories.toml", "Would import 2"))
    assert shop.stats()["items"] == 0


def test_imported_vectors_take_an_encoders_place(shop, folder_of):
    folder, space = folder_of(items=FILES["items"] + "c,Cap,Hats,1\n"), shop.workspace
    for ids, vectors in ((["b", "x"], [[1, 2], [9, 9]]), (["a"], [[3, 4]])):
        np.savez(folder / "photo_vectors.npz", ids=ids, vectors=vectors)
        shop.import_files(folder)
    features = item_features(
        read_items(space.graph).assign(title="", category=""), space.encoders, space.settings
    )
    assert features["photo"].tolist() == [[3, 4], [1, 2], [0, 0]]


@pytest.mark.parametrize(
    ("ids", "vectors", "message"),
    [
        (["a"], [[np.nan]], "row 1: 'a' has a number that is not finite"),
        (["a", "b"], [[1]], "one id for each row"),
        (["x"], [[1]], "None of the text vectors"),
        (np.array(["a"], object), [[1]], "cannot be read"),
    ],
)
def test_unusable_vectors_are_refused(ids, vectors, message, shop, folder_of):
    folder = folder_of(items=FILES["items"])
    np.savez(folder / "text_vectors.npz", ids=ids, vectors=vectors)
    with pytest.raises(InputError, match=message):
        shop.import_files(folder)
    assert shop.stats()["items"] == 0


@pytest.fixture
def iqon(tmp_path, photo):
    entries = [
        {"itemId": 1, "itemName": "白いシャツ", "category x color": " × 白", "price": "12,420"},
        {"itemId": 2, "itemName": "赤いスカート", "category x color": "スカート × 赤"},
    ]
    for number, encoding in ((10, "utf-8"), (11, "cp932")):
        (folder := tmp_path / "IQON3000" / "7" / str(number)).mkdir(parents=True)
        text = json.dumps({"setId": number, "user": "7", "items": entries}, ensure_ascii=False)
        (folder / f"{number}.json").write_text(text, encoding)
        (folder / "1_m.jpg").write_bytes(photo())
    return tmp_path / "IQON3000"


def test_iqon_folders_are_read(shop, iqon, item):
    (iqon / "7" / "12.json").write_text('{"setId": 12, "items": [')
    with pytest.raises(InputError, match=r"12\.json, line 1: not valid JSON"):
        shop.import_files(iqon)
    shop.import_files(iqon, skip_bad_rows=True)
    shirt = item(shop, "1")
    assert (shirt["price"], shirt["slot"], shirt["color"]) == (12420, "top", "白")
    assert (shop.stats()["outfits"], shop.stats()["photos"]) == (2, 1)


@pytest.mark.parametrize("order", [[(0, 1)], [(0,), (1,)], [(1,), (0,)]])
def test_beside_a_split_iqon_folders_add_no_outfit(order, shop, iqon, folder_of, ask, item):
    paths = (iqon, folder_of(train="7,3,4,5\n", test="7,1,2,5\n"))
    for together in order:
        shop.import_files(*(paths[n] for n in together))
    assert ask(shop, "MATCH (o:Outfit) RETURN o.id") == ["train:7:3:4"]
    assert item(shop, "1")["title"] == "白いシャツ"
