import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.cache import Cache
from graphrec.errors import InputError
from graphrec.files import replacing, scratch_folder, write_atomically


def test_a_write_that_fails_leaves_the_old_file_and_no_scratch(tmp_path):
    write_atomically(path := tmp_path / "file", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_bytes(b"ne")
        raise KeyboardInterrupt
    assert [p.read_bytes() for p in tmp_path.iterdir()] == [b"old"]


def test_a_write_clears_abandoned_scratch_but_not_anothers(tmp_path):
    with scratch_folder(tmp_path) as busy:
        (abandoned := busy.with_name(busy.name + "x")).mkdir()
        (abandoned / "half").touch()
        write_atomically(tmp_path / "file", b"")
        assert {*tmp_path.iterdir()} == {busy, tmp_path / "file"}


def test_a_path_that_cannot_be_a_file_is_named(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        write_atomically(tmp_path, b"")
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file/below cannot be written"):
        write_atomically(tmp_path / "file/below", b"")


@given(st.dictionaries(st.text("0123456789abcdef.'\" ß"), st.binary(), max_size=5))
def test_a_cache_gives_back_what_it_was_given(tmp_path_factory, entries):
    path = tmp_path_factory.getbasetemp() / "cache.sqlite"
    Cache(path).put(entries)
    assert Cache(path).get([*entries, "never stored"]) == entries


def test_a_damaged_cache_is_named_and_kept(tmp_path):
    (path := tmp_path / "llm.sqlite").write_bytes(b"not a database" * 20)
    with pytest.raises(InputError, match=r"llm\.sqlite cannot be used"):
        Cache(path).get(["key"])
    assert path.exists()
