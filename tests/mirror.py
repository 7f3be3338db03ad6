"""A Maven mirror with two tiny jars."""

import hashlib
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

JARS = {"org/a.jar": b"first", "org/b.jar": b"second"}


@contextmanager
def serving_jars(folder):
    root, manifest, asked = folder / "mirror", folder / "jars.sha256", []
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
        try:
            yield SimpleNamespace(root=root, asked=asked, url=url, manifest=manifest)
        finally:
            server.shutdown()
