"""A load generator that is light enough to share the cores with what it measures."""

import asyncio
import json
import re
import time
from collections.abc import Iterator
from itertools import islice

import uvloop

Request = tuple[str, dict[str, object]]  # A path and its body.

_LENGTH = re.compile(rb"content-length: (\d+)")
_PER_CONNECTION = 25  # A connection stays with one worker. New ones even the workers out.


def drive(
    port: int, secret: str, clients: int, requests: Iterator[Request], seconds: float
) -> tuple[list[float], float]:
    """Each request's latency, and the time that all took. A client asks again once answered."""
    latencies: list[float] = []
    started = time.perf_counter()

    async def client() -> None:
        while turn := list(islice(requests, _PER_CONNECTION)):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            try:
                for path, body in turn:
                    if (sent := time.perf_counter()) > started + seconds:
                        return
                    writer.write(_encoded(path, body, secret))
                    head = await reader.readuntil(b"\r\n\r\n")
                    length = _LENGTH.search(head)
                    answer = await reader.readexactly(int(length[1]) if length else 0)
                    if not head.startswith(b"HTTP/1.1 200"):
                        raise RuntimeError(f"{path} {body} was answered with {answer.decode()}")
                    latencies.append(time.perf_counter() - sent)
            finally:
                writer.close()

    async def everyone() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    uvloop.run(everyone())
    return latencies, time.perf_counter() - started


def _encoded(path: str, body: dict[str, object], secret: str) -> bytes:
    content = json.dumps(body)
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {secret}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n{content}"
    ).encode()
