"""The API and the web pages on a free loopback port, for a test."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
import uvicorn

from graphrec import Shop
from graphrec.api.app import create_app
from graphrec.api.options import ServeOptions


def wait_for(condition, seconds=300):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Waited in vain"
        time.sleep(0.05)
    return value


def client(url, secret=None):
    """An HTTP client that sends a key. It keeps its connection, and so its worker, for a minute."""
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    limits = httpx.Limits(keepalive_expiry=60)
    return httpx.Client(base_url=url, headers=headers, timeout=300, limits=limits, trust_env=False)


@contextmanager
def in_thread(shop, storefront=False, **options):
    """Serves this very `shop` and yields the URL. `options` are those of `[serve]`."""
    options = ServeOptions(shop=storefront, **{"access_log": False} | options)
    config = uvicorn.Config(
        create_app(shop, options),
        log_config=None,
        access_log=False,
        ws="none",
        timeout_keep_alive=3600,  # By default it hangs up after 5 s, just as httpx may still send.
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_for(lambda: server.started or not thread.is_alive())
            assert server.started
            yield url
        finally:
            server.should_exit = True
            thread.join(30)


class Served:
    """`graphrec serve` in processes of its own. As a context manager, it ends them."""

    def __init__(self, shop: Shop, *arguments, port=0, workers=1):
        self._log = shop.workspace.folder / f"serve-{time.monotonic_ns()}.log"
        flags = ["--port", port, "--workers", workers, "--workspace", shop.workspace.folder]
        command = [sys.executable, "-m", "graphrec", "serve", *map(str, [*arguments, *flags])]
        with self._log.open("w") as log:
            self.process = psutil.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, start_new_session=True
            )
        try:
            address = re.search(r"http://\S+:(\d+)", self.process.stdout.readline())
            assert address, self.log
            self.url, self.port = address[0], int(address[1])
            wait_for(lambda: self._started() >= workers)
        except BaseException:
            self.kill()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return self._log.read_text()

    def stop(self):
        """Stop it gracefully, and return its exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        """`kill -9` of the supervisor and all its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait(60)
        self.process.stdout.close()

    def _started(self):
        assert self.process.poll() is None, self.log
        return self.log.count("Application startup complete")
