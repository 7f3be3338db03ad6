"""Running one side of a comparison in a process of its own, and timing it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

CLOCK = "BENCHMARK_CLOCK"  # wall, or cpu for a machine that is busy with other work.

Figures = dict[str, Any]


@dataclass(frozen=True)
class Result:
    label: str
    ours: Figures  # seconds and gigabytes, and whatever else the side measured.
    other: Figures
    most: float | None  # The goal for our seconds over the other's.
    remark: str = ""


class Stopwatch:
    """On the CPU clock, it counts the workspace's Neo4j too."""

    def __init__(self, workspace: Path | None = None) -> None:
        self._server = _server_of(workspace) if workspace else None
        self._start = self._now()

    @property
    def seconds(self) -> float:
        return self._now() - self._start

    @contextmanager
    def paused(self) -> Iterator[None]:
        before = self._now()
        yield
        self._start += self._now() - before

    def _now(self) -> float:
        if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
            torch.cuda.synchronize()
        if os.environ.get(CLOCK) != "cpu":
            return time.monotonic()
        server = sum(self._server.cpu_times()[:2]) if self._server else 0
        return time.process_time() + sum(os.times()[2:4]) + server


def python(*arguments: object, workspace: Path | None = None) -> Figures:
    """The seconds, peak memory and output of a Python process."""
    watch = Stopwatch(workspace)
    command = [sys.executable, "-W", "ignore", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    printed = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return {"seconds": watch.seconds, "gigabytes": usage.ru_maxrss / 2**20, "printed": printed}


def graphrec(workspace: Path, *arguments: object) -> Figures:
    return python("-m", "graphrec", *arguments, "--workspace", workspace, workspace=workspace)


def apart(side: Callable[..., Figures], *arguments: object) -> Figures:
    """What the function returns in a new process, which gets its arguments as text."""
    with TemporaryDirectory() as folder:
        saved = Path(folder) / "figures.json"
        run = python(
            "-m", "benchmarks.speed.timing", side.__module__, side.__name__, saved, *arguments
        )
        return {"gigabytes": run["gigabytes"]} | json.loads(saved.read_text())


def _server_of(workspace: Path) -> psutil.Process | None:
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if f"--home-dir={workspace / 'neo4j'}" in process.cmdline():
                return process
    return None


if __name__ == "__main__":
    module, name, path, *given = sys.argv[1:]
    Path(path).write_text(json.dumps(getattr(import_module(module), name)(*given)))
