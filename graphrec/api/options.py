"""How the server runs: `[serve]` in graphrec.toml, then the environment, then flags."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from graphrec.errors import InputError
from graphrec.options import override, require_range
from graphrec.settings import load_table


@dataclass(frozen=True)
class ServeOptions:
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    shop: bool = False  # Add the shop that anyone can register in.
    public_url: str = ""  # Where thumbnails' URLs begin. Empty: where the request was sent.
    trusted_proxies: str = "127.0.0.1, ::1"  # Whose X-Forwarded-For and -Proto are believed.
    access_log: bool = True
    stop_seconds: int = 20  # How long a stop waits for the requests in progress.
    max_body_bytes: int = 2**20
    # Each worker counts for itself.
    requests_per_minute: int = 60_000  # For each secret key.
    public_requests_per_minute: int = 600  # For each address, with a storefront key.
    public_events_per_minute: int = 120  # For each address, too.
    visitors_per_hour: int = 60  # New visitor tokens for each address.

    def __post_init__(self) -> None:
        require_range(self, 0, 65_535, keys="port")
        require_range(self, 1, 256, keys="workers")
        require_range(self, 1, keys="stop_seconds max_body_bytes requests_per_minute")
        require_range(
            self, 0, keys="public_requests_per_minute public_events_per_minute visitors_per_hour"
        )
        if self.public_url and not self.public_url.startswith(("http://", "https://")):
            raise InputError("public_url must look like https://recommend.shop.example.")


def load_options(folder: Path, flags: Mapping[str, object]) -> ServeOptions:
    """A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    return override(load_table(folder, "serve", ServeOptions()), given, "command line")
