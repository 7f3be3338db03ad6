"""A feed that the user names by its URL."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from graphrec.errors import InputError
from graphrec.loaders.fetch import Failure, Fetcher, Limits, Network, addresses_of
from graphrec.loaders.limits import MAX_BYTES
from graphrec.progress import log

_LIMITS = Limits(MAX_BYTES, seconds=600, silence=60)


def shown(url: str) -> str:
    """Without the login and the query, which often holds a token."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)


def download(url: str, folder: Path, trusted: Sequence[Network]) -> Path:
    log.info(f"Fetching {shown(url)}")
    # The user chose this host, so it may be a private one. A redirect may lead to no other.
    with Fetcher(_LIMITS, [*trusted, *addresses_of(url)]) as fetcher:
        [(_, content)] = fetcher.fetch([url])
    if isinstance(content, Failure):
        raise InputError(f"{shown(url)} was not fetched: {content.cause}. Check the URL.")
    name = re.sub(r"[^\w.-]", "_", urlsplit(url).path.rpartition("/")[2])[-100:].strip(".")
    folder.mkdir()
    (path := folder / (name or "feed")).write_bytes(content)
    return path
