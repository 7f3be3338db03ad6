"""The serving table of docs/api.md: python -m benchmarks.serving WORKSPACE

The workspace needs a live model and purchases. The events that this writes are erased again.
"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import psutil

from benchmarks.serving.load import Request, drive
from benchmarks.serving.traffic import BASELINE, TOP_10, WITH_REASONS, WRITERS, Traffic
from graphrec import Shop

ROUNDS = 3  # The kinds of request take turns, so that a slow minute of the machine hits them all.
MEMORY_REQUESTS, MEMORY_STEP = 100_000, 10_000

Send = Callable[[Iterator[Request], float], tuple[list[float], float]]


@contextmanager
def serving(workspace: Path, workers: int) -> Iterator[tuple[int, list[psutil.Process]]]:
    """The port, and the processes under the supervisor."""
    command = [sys.executable, "-m", "benchmarks.serving.server", str(workspace), str(workers)]
    with tempfile.NamedTemporaryFile() as file:
        log = Path(file.name)
        server = psutil.Popen(command, stdout=subprocess.PIPE, stderr=file, text=True)
        try:
            address = re.search(r":(\d+) ", server.stdout.readline())
            while not address or log.read_text().count("startup complete") < workers:
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            yield int(address[1]), server.children()
        finally:
            with suppress(psutil.NoSuchProcess):
                server.terminate()
            server.wait()


def measure_speed(send: Send, streams: dict[str, Iterator[Request]], seconds: float) -> None:
    for name, requests in streams.items():
        times, total = send(requests, seconds / 2)  # Neo4j plans its queries, and Java compiles.
        print(f"Warmed up {name}: {len(times):,} in {total:.1f} s", file=sys.stderr)
    latencies, took = defaultdict[str, list[float]](list), defaultdict[str, float](float)
    for _ in range(ROUNDS):
        for name, requests in streams.items():
            times, total = send(requests, seconds / ROUNDS)
            latencies[name] += times
            took[name] += total
            print(f"Measured {name}: {len(times):,} in {total:.1f} s", file=sys.stderr)
    print("| request | a second | median, ms | p99, ms |\n| --- | --- | --- | --- |")
    rate, p99 = {}, {}
    for name, times in latencies.items():
        if not times:
            sys.exit("The workspace has too few users for a run this long. Lower --seconds.")
        rate[name] = len(times) / took[name]
        median, p99[name] = 1000 * np.percentile(times, [50, 99])
        print(f"| {name} | {rate[name]:,.0f} | {median:.1f} | {p99[name]:.1f} |")
    for name in (TOP_10, WITH_REASONS):
        if name in rate and BASELINE in rate:
            print(
                f"{name}: {rate[name] / rate[BASELINE]:.2f} times the query's throughput, "
                f"{p99[name] / p99[BASELINE]:.2f} times its p99"
            )


def measure_memory(send: Send, requests: Iterator[Request], workers: list[psutil.Process]) -> None:
    print("| requests | the workers' own memory, MB |\n| --- | --- |")
    for done in range(MEMORY_STEP, MEMORY_REQUESTS + 1, MEMORY_STEP):
        send(islice(requests, MEMORY_STEP), math.inf)
        # Less the pages of the model's file, which the workers map and share.
        sizes = [worker.memory_info() for worker in workers]
        own = sum(size.rss - getattr(size, "shared", 0) for size in sizes)
        print(f"| {done:,} | {own / 2**20:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--seconds", type=float, default=15, help="for each kind of request")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--only", default="", help="a pattern for the kinds of request to send")
    parser.add_argument("--memory", action="store_true", help="watch memory, not speed")
    given = parser.parse_args()
    with Shop(given.workspace) as shop:
        traffic = Traffic(shop)
        key, secret = shop.keys.create("benchmark", ["read", "write"])
        try:
            with serving(given.workspace, given.workers) as (port, workers):
                send = partial(drive, port, secret, given.clients)
                if given.memory:
                    measure_memory(send, traffic.mixed(), workers)
                else:
                    streams = traffic.streams().items()
                    chosen = {name: it for name, it in streams if re.search(given.only, name)}
                    measure_speed(send, chosen, given.seconds)
        finally:
            shop.keys.revoke(key.id)
            for user in WRITERS:
                shop.users.erase(user)


if __name__ == "__main__":
    main()
