"""Facade calls that load torch or compute for seconds, run in a process of their own."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

from graphrec.errors import ConflictError
from graphrec.shop import Shop

Result = TypeVar("Result")

_running = threading.Lock()


def run_apart(shop: Shop, method: Callable[..., Result], *arguments: object) -> Result:
    """`method(shop, *arguments)`, with its result or its error."""
    if not _running.acquire(blocking=False):
        raise ConflictError("Another change of model is under way. Try again when it has ended.")
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_call, shop.workspace.folder, method, *arguments).result()
    finally:
        _running.release()


def _call(folder: Path, method: Callable[..., Result], *arguments: object) -> Result:
    with Shop(folder) as shop:
        return method(shop, *arguments)
