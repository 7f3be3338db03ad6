from functools import partial

import pytest

from graphrec.errors import DatabaseError
from graphrec.store.jars import ensure_jars
from tests.mirror import serving_jars


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving_jars(tmp_path) as mirror:
        mirror.fetch = partial(ensure_jars, tmp_path / "cache", mirror.url, mirror.manifest)
        yield mirror


def test_only_an_absent_or_damaged_jar_is_fetched(mirror):
    folder = mirror.fetch()
    assert sorted(mirror.asked) == ["/org/a.jar", "/org/b.jar"]
    mirror.asked.clear()
    (folder / "b.jar").write_bytes(b"sec0nd")
    mirror.fetch()
    assert mirror.asked == ["/org/b.jar"]
    assert (folder / "b.jar").read_bytes() == b"second"


def test_a_download_with_the_wrong_checksum_is_not_kept(mirror, tmp_path):
    (mirror.root / "org/a.jar").write_bytes(b"another")
    with pytest.raises(DatabaseError, match=r"a\.jar has the wrong checksum"):
        mirror.fetch()
    assert not list((tmp_path / "cache").rglob("*a.jar*"))


def test_a_jar_that_the_mirror_lacks_is_named_with_a_remedy(mirror):
    (mirror.root / "org/b.jar").unlink()
    with pytest.raises(DatabaseError, match=r"b\.jar.*maven_mirror"):
        mirror.fetch()
