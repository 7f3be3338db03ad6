import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from graphrec.errors import DatabaseError
from graphrec.store.jars import ensure_jars

JARS = {"org/a.jar": b"first", "org/b.jar": b"second"}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root, manifest, asked = tmp_path / "mirror", tmp_path / "jars.sha256", []
    (root / "org").mkdir(parents=True)
    for name, content in JARS.items():
        (root / name).write_bytes(content)
    manifest.write_text("".join(f"{hashlib.sha256(c).hexdigest()}  {n}\n" for n, c in JARS.items()))

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        fetch = partial(ensure_jars, tmp_path / "cache", url, manifest)
        yield SimpleNamespace(root=root, asked=asked, fetch=fetch)
        server.shutdown()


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
