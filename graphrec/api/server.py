"""`graphrec serve`: a supervisor that holds the port, and workers that answer on it."""

import gc
import multiprocessing
import os
import shutil
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.supervisors import Multiprocess

from graphrec.api.logs import configure_logs, log
from graphrec.api.options import ServeOptions
from graphrec.errors import GraphrecError, InputError
from graphrec.shop import Shop

if TYPE_CHECKING:
    from fastapi import FastAPI

AppFactory = Callable[[Shop, ServeOptions], "FastAPI"]

_HUNG_SECONDS = 120  # A worker that is silent for so long is replaced. Loading takes a while.
_IDLE_SECONDS = 75  # Longer than proxies keep a connection, so that they close it first.


def run(shop: Shop, options: ServeOptions, make_app: AppFactory | None = None) -> None:
    """Serve until SIGTERM or Ctrl-C. A worker that dies is replaced; SIGHUP replaces them all."""
    with _listen(options) as listener:
        with shop:
            shop.db.start()  # Once, and with a plain message if it cannot be done.
        host, port = listener.getsockname()[:2]
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        print(_welcome(url, options), flush=True)
        configure_logs()
        config = uvicorn.Config(
            partial(_worker_app, shop.workspace.folder, options, make_app),
            factory=True,
            workers=options.workers,
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=options.trusted_proxies,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=options.stop_seconds,
            timeout_worker_healthcheck=_HUNG_SECONDS,
        )
        supervisor = Multiprocess(config, [listener])
        with _shared_metrics(shop.workspace.folder / "run" / f"metrics-{host}-{port}"):
            supervisor.run()
    if any(worker.exitcode == uvicorn.config.STARTUP_FAILURE for worker in supervisor.processes):
        raise GraphrecError("A worker could not start. The log above says why.")


def _listen(options: ServeOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        return socket.create_server((options.host, options.port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {options.host} port {options.port}: {cause}. "
            "Choose another --host or --port."
        ) from error


def _welcome(url: str, options: ServeOptions) -> str:
    lines = [f"Serving at {url} until Ctrl-C."]
    lines += [f"  Shop    {url}/"] if options.shop else []
    lines += [f"  Studio  {url}/studio  (`graphrec admins add` makes a login)"]
    lines += [f"  API     {url}/openapi.json  (`graphrec keys create` makes a key)"]
    return "\n".join(lines)


@contextmanager
def _shared_metrics(folder: Path) -> Iterator[None]:
    shutil.rmtree(folder, ignore_errors=True)  # Left by a server that was killed.
    folder.mkdir(parents=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    try:
        yield
    finally:
        del os.environ["PROMETHEUS_MULTIPROC_DIR"]
        shutil.rmtree(folder, ignore_errors=True)


def _worker_app(folder: Path, options: ServeOptions, make_app: AppFactory | None) -> "FastAPI":
    from graphrec.api.app import create_app

    configure_logs()
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    _compute_on_one_thread()
    app = (make_app or create_app)(Shop(folder), options)
    app.state.when_loaded.append(gc.freeze)  # Else each full collection walks the whole catalogue.
    return app


def _stop_when_orphaned() -> None:
    """After `kill -9` of the supervisor, the port must come free for the next one."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        log.warning("The supervisor is gone, so this worker stops")
        os.kill(os.getpid(), signal.SIGTERM)


def _compute_on_one_thread() -> None:
    """One list is too small to share out, and idle threads spin on the other workers' cores."""
    from threadpoolctl import threadpool_limits

    # OpenMP reads this as it loads. It is then put back, for the jobs that the studio starts.
    before = os.environ.get("OMP_NUM_THREADS")
    os.environ["OMP_NUM_THREADS"] = "1"
    import xgboost  # noqa: F401

    if before is None:
        del os.environ["OMP_NUM_THREADS"]
    else:
        os.environ["OMP_NUM_THREADS"] = before
    threadpool_limits(1)
