"""An upload stays in its folder, and within its limits."""

from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import Shop
from graphrec.curate import uploads
from graphrec.errors import InputError, NotFoundError


@given(st.text(st.sampled_from("a./\\:\0\n ß")), st.sampled_from([".csv", ".CSV.gz", ".jpg", ""]))
def test_a_name_is_refused_or_lies_in_the_folder(stem, suffix):
    try:
        name = uploads.safe_name(stem + suffix)
    except InputError:
        return
    assert Path("/upload", name).resolve().parent == Path("/upload")
    assert name.isprintable() and not name.startswith(".")


def test_a_name_loses_only_its_folders():
    assert uploads.safe_name("../../Größe 1.csv") == "Größe 1.csv"
    assert uploads.safe_name("C:\\exports\\items.xlsx") == "items.xlsx"


@pytest.mark.parametrize(
    ("names", "mapping", "told"),
    [
        ([], None, "Choose from 1"),
        (["run.py"], None, "cannot be imported"),
        (["a" * 300 + ".csv"], None, "too long"),
        (["items.csv", "other/items.csv"], None, "Two files"),
        (["images.zip", "a.jpg"], None, "no table"),
        (["items.csv"], "../../graphrec.toml", "no mapping"),
        (["items.csv", "mine.toml"], "mango", "one mapping"),
        (["a.csv", "b.csv", "c.csv"], None, "An upload may hold"),
    ],
)
def test_a_refused_upload_leaves_nothing(tmp_path, monkeypatch, names, mapping, told):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 20)
    jobs = Shop(tmp_path).studio.jobs
    with pytest.raises(InputError, match=told):
        jobs.start_import([(name, BytesIO(b"item_id\na\n")) for name in names], mapping=mapping)
    assert list((tmp_path / "jobs").iterdir()) == []


def test_archives_are_named_since_a_folder_passes_them_over(tmp_path):
    for name in ("items.csv", "orders.zip", "images.zip", "a.jpg", "mine.toml"):
        (tmp_path / name).touch()
    assert uploads.paths_in(tmp_path) == [tmp_path, tmp_path / "orders.zip"]
    assert uploads.mapping_in(tmp_path, None) == tmp_path / "mine.toml"


def test_a_jobs_id_is_no_path(tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "log.txt").touch()
    with pytest.raises(NotFoundError):
        Shop(tmp_path).studio.jobs.get("..")
