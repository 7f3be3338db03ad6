"""What backup and restore refuse, they refuse before they change anything."""

import hashlib
import json
import shutil
import zipfile
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import Shop
from graphrec.backup import archive
from graphrec.errors import DatabaseError, InputError


@pytest.fixture(scope="module")
def sound(empty_shop, tmp_path_factory):
    shop, path = empty_shop(), tmp_path_factory.mktemp("sound") / "shop.backup"
    shop.workspace.graph.write_text("CREATE (:Item {id: 'saved'})")
    shop.db.backup(path)
    return path


@pytest.fixture
def altered(sound, tmp_path):
    """A copy with other members or entries in its manifest; `signed` mends the checksums."""

    def alter(members=(), signed=True, **entries):
        contents = members_of(sound) | dict(members)
        manifest = json.loads(contents.pop(archive.MANIFEST)) | entries
        contents = {name: content for name, content in contents.items() if content is not None}
        if signed:
            manifest["sha256"] = {n: hashlib.sha256(c).hexdigest() for n, c in contents.items()}
        with zipfile.ZipFile(path := tmp_path / "altered", "w") as file:
            for name, content in (contents | {archive.MANIFEST: json.dumps(manifest)}).items():
                file.writestr(name, content)
        return path

    return alter


def members_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


@given(st.data())
def test_a_changed_or_cut_file_is_refused_unless_its_content_is_intact(sound, data):
    content = bytearray(sound.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    (copy := sound.with_name("copy")).write_bytes(
        content[: place if data.draw(st.booleans()) else None]
    )
    try:
        with archive.reading(copy) as reader:
            found = {name: reader.open(name).read() for name in reader.sizes}
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert found.keys() | {archive.MANIFEST} == members_of(sound).keys()
        assert found.items() <= members_of(sound).items()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"members": {"graph/nodes.jsonl": b"[]\n"}, "signed": False}, "damaged"),
        ({"members": {"graph/nodes.jsonl": None}, "signed": False}, "damaged"),
        ({"members": {"graph/nodes.jsonl": None}}, "not laid out"),
        ({"members": {"../outside": b""}}, "not laid out"),
        ({"members": {"photos/../../outside": b""}}, "not laid out"),
        ({"members": {"neo4j/password": b""}}, "not laid out"),
        ({"format": archive.FORMAT + 1}, "newer graphrec"),
        ({"state": {"schema_version": 1_000}}, "Upgrade graphrec"),
    ],
)
def test_an_unusable_file_makes_no_workspace(altered, tmp_path, change, message):
    with pytest.raises((InputError, DatabaseError), match=message):
        Shop(tmp_path / "workspace").db.restore(altered(**change), overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["altered"]


def test_a_backup_cannot_point_a_workspace_at_another_server(altered, shop, server):
    shop.db.restore(altered({"graphrec.toml": b"neo4j_database = 'other'\n"}))
    assert shop.workspace.settings.neo4j_database == ""
    assert shop.stats()["items"] == 1


def test_a_shop_is_not_overwritten_unasked(sound, shop):
    shop.workspace.graph.write_text("CREATE (:Item {id: 'a'}), (:Item {id: 'b'})")
    with pytest.raises(InputError, match=r"already holds a shop \(2 nodes.*--overwrite"):
        shop.db.restore(sound)
    assert shop.stats()["items"] == 2


def test_a_key_is_not_overwritten_unasked(sound, shop):
    (shop.workspace.folder / "customer.key").write_text("mine")
    with pytest.raises(InputError, match=r"customer\.key"):
        shop.db.restore(sound)


def test_a_restore_that_cannot_fit_does_not_begin(altered, shop, monkeypatch):
    shop.workspace.graph.write_text("CREATE (:Item {id: 'a'}), (:Item {id: 'b'})")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    with pytest.raises(InputError, match="Nothing was changed"):
        shop.db.restore(altered({"photos/ab/abcd": bytes(100)}), overwrite=True)
    assert shop.stats()["items"] == 2


def test_a_backup_replaces_only_a_backup_and_only_with_a_shop(sound, shop, tmp_path):
    before = sound.read_bytes()
    for empty in (shop, Shop(tmp_path / "mistyped")):
        with pytest.raises(InputError, match="holds no shop"):
            empty.db.backup(sound)
    assert sound.read_bytes() == before
    assert not (tmp_path / "mistyped").exists()
    (tmp_path / "items.csv").write_text("mine")
    with pytest.raises(InputError, match="not a graphrec backup"):
        shop.db.backup(tmp_path / "items.csv")


def test_a_mistyped_workspace_does_not_replace_a_backup(shop, server, tmp_path, monkeypatch):
    shop.workspace.graph.write_text("CREATE (:Item {id: 'saved'})")
    for name, value in server.items():
        monkeypatch.setenv(name.upper(), value)
    with pytest.raises(InputError):
        Shop(tmp_path / "typo").db.backup(tmp_path / "shop.backup")
    assert not list(tmp_path.iterdir())


def test_a_backups_llm_key_does_not_go_to_the_workspaces_endpoint(altered, shop):
    with (shop.workspace.folder / "graphrec.toml").open("a") as settings:
        settings.write("[llm]\nurl = 'http://127.0.0.1:9/v1'\n")
    shop.db.restore(altered({"graphrec.toml": b"[llm]\nkey = 'for another endpoint'\n"}))
    assert shop.workspace.llm_settings.url == "http://127.0.0.1:9/v1"
    assert not shop.workspace.llm_settings.key
