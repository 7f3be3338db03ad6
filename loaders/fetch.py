"""Downloads, limited in size and time. A file must not reach into the shop's own network."""

import asyncio
import ipaddress
import socket
import threading
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from graphrec.errors import InputError

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

AT_ONCE = 16
GIVE_UP_AFTER = 8  # Requests in a row that a host fails to answer.
_GIVE_UP_ALL_AFTER = 64  # The same over all hosts: there is no network.
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_PRIVATE = "at a private address (see the setting trusted_networks)"
_UNREACHABLE = "the host cannot be reached"


@dataclass(frozen=True)
class Limits:
    bytes: int
    seconds: float  # For the whole download.
    silence: float  # For the next bytes. Connecting gets half of it.


@dataclass(frozen=True)
class Failure:
    cause: str


class _PrivateAddressError(Exception):
    """Not an OSError, which would only make the client try the host's next address."""


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def networks(listed: str) -> list[Network]:
    try:
        return [ipaddress.ip_network(part, False) for part in listed.replace(",", " ").split()]
    except ValueError as error:
        raise InputError(f"trusted_networks is a list such as 10.0.0.0/8, ::1. {error}.") from error


def is_allowed(text: str, trusted: Sequence[Network] = ()) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    odd = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
    return (address.is_global and not odd) or any(address in network for network in trusted)


def addresses_of(url: str) -> list[Network]:
    try:
        found = socket.getaddrinfo(urlsplit(url).hostname or "", None)
    except (OSError, ValueError):
        return []
    return [ipaddress.ip_network(str(entry[4][0]).partition("%")[0]) for entry in found]


class Fetcher(AbstractContextManager):
    """Its event loop has a thread of its own, so that it also works inside a notebook's."""

    def __init__(self, limits: Limits, trusted: Sequence[Network]) -> None:
        self._limits, self._trusted = limits, trusted
        self._failures: Counter[str | None] = Counter()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._session = self._start(self._open()).result()

    def __exit__(self, *_: object) -> None:
        self._start(self._close()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def fetch(self, urls: Iterable[str]) -> Iterator[tuple[str, bytes | Failure]]:
        """Each URL's content, in the order of arrival. Few are held in memory at a time."""
        waiting, running = iter(urls), dict[Future, str]()
        while True:
            for url in islice(waiting, AT_ONCE - len(running)):
                running[self._start(self._get(url))] = url
            if not running:
                return
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(done), done.result()

    def _start(self, work: Coroutine) -> Future:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _open(self) -> aiohttp.ClientSession:
        limits = self._limits
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=self._checked_socket()),
            timeout=aiohttp.ClientTimeout(limits.seconds, limits.silence / 2, limits.silence),
            headers={"User-Agent": "graphrec"},
        )

    async def _close(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._session.close()

    def _checked_socket(self) -> Callable[[Any], socket.socket]:
        # The address is checked as it is dialled, so neither a redirect nor DNS can slip past.
        def make(found: Any) -> socket.socket:
            family, kind, protocol, _, address = found
            if not is_allowed(address[0], self._trusted):
                raise _PrivateAddressError
            return socket.socket(family, kind, protocol)

        return make

    async def _get(self, url: str) -> bytes | Failure:
        try:
            host = urlsplit(url).netloc
            if self._failures[host] >= GIVE_UP_AFTER or self._failures[None] >= _GIVE_UP_ALL_AFTER:
                return Failure(_UNREACHABLE)
            content = await self._download(url)
        except _PrivateAddressError:
            return Failure(_PRIVATE)
        except (ValueError, aiohttp.TooManyRedirects, aiohttp.NonHttpUrlClientError) as error:
            if not isinstance(error, aiohttp.ClientSSLError):
                return Failure("not a usable URL")
            return Failure("the host's certificate is not valid")
        except (aiohttp.ClientError, OSError) as error:
            self._failures.update([host, None])
            slow = isinstance(error, TimeoutError)
            return Failure("the host is too slow" if slow else _UNREACHABLE)
        self._failures[host] = self._failures[None] = 0
        return content

    async def _download(self, url: str, tries: int = 2) -> bytes | Failure:
        too_large = Failure(f"over {self._limits.bytes >> 20} MiB")
        async with self._session.get(url, max_redirects=6) as response:
            if response.status == 200:
                if (response.content_length or 0) > self._limits.bytes:
                    return too_large
                content = bytearray()
                async for part in response.content.iter_chunked(2**16):
                    content += part
                    if len(content) > self._limits.bytes:
                        return too_large
                return bytes(content)
            if response.status != 429 and response.status < 500:
                return Failure(f"the host answered {response.status}")
            if tries == 1:
                response.raise_for_status()
        await asyncio.sleep(1)
        return await self._download(url, tries - 1)
