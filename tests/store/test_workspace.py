"""Permissions, turns between commands, and what `doctor` says of them."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from graphrec import Shop, doctor
from graphrec.errors import InputError
from graphrec.settings import Settings
from tests.contents import graph_contents


def modes(*paths):
    return [path.stat().st_mode & 0o777 for path in paths]


def test_an_empty_folder_that_others_could_open_is_closed(tmp_path):
    tmp_path.chmod(0o755)
    with Shop(tmp_path).workspace.writing():
        assert modes(tmp_path) == [0o700]


def test_in_a_folder_with_other_files_only_the_secrets_are_closed(tmp_path):
    texts = {"graphrec.toml": "[llm]\nkey = 'k'", "customer.key": "k", "notes.txt": ""}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o644)
    tmp_path.chmod(0o755)
    workspace = Shop(tmp_path).workspace
    with workspace.writing():
        assert modes(tmp_path, *map(tmp_path.joinpath, texts)) == [0o755, 0o600, 0o600, 0o644]
    with pytest.raises(InputError, match="chmod 700"):
        doctor.permissions(workspace)


def test_the_doctor_warns_of_a_disk_that_is_nearly_full(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2 * 10**8))
    with pytest.raises(InputError, match=r"0\.2 GB free for the workspace"):
        doctor.disk(Shop(tmp_path / "not made yet").workspace)


def test_the_japanese_encoder_is_checked_only_for_a_japanese_catalogue(empty_shop, tiny_encoders):
    japanese = tiny_encoders["text_encoder"]
    shop = empty_shop(text_encoder=Settings.text_encoder, japanese_text_encoder=japanese)
    assert doctor.japanese_encoder(shop.workspace) is None
    shop.workspace.graph.write_text("CREATE (:Item {id: 'a', title: 'shirt'})")
    assert doctor.japanese_encoder(shop.workspace) is None
    shop.workspace.graph.write_text("MATCH (item:Item) SET item.title = '赤いシャツ'")
    assert doctor.japanese_encoder(shop.workspace) == f"{japanese}, 16 features"


def test_two_imports_at_once_give_the_graph_of_one(empty_shop, folder_of):
    files = folder_of(
        variants="item_id,sku\n" + "".join(f"i{n},s{n}\n" for n in range(50)),
        interactions="user_id,item_id\n" + "".join(f"u{n % 7},i{n % 50}\n" for n in range(500)),
    )
    (alone := empty_shop()).import_files(files)
    expected, shop, both = graph_contents(alone.workspace.graph), empty_shop(), threading.Barrier(2)

    def run(_):
        with Shop(shop.workspace.folder) as command:
            both.wait()
            command.import_files(files)

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, range(2)))
    assert graph_contents(shop.workspace.graph) == expected
