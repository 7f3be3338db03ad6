"""An e-mail address never reaches the graph: a keyed hash stands for it."""

import hashlib
import hmac
import re
import secrets
from functools import cached_property
from pathlib import Path

from graphrec.errors import InputError
from graphrec.files import write_atomically

KEY_FILE = "customer.key"
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


class Customers:
    """A new key is written only by `save_key`, so that a dry run leaves nothing behind."""

    def __init__(self, folder: Path | None = None, given_key: str = "") -> None:
        self._folder, self._given_key = folder, given_key
        self.used = False

    def user_id(self, text: str) -> str:
        """Any id that is no e-mail address stays itself."""
        if not _EMAIL.search(text[:500]):
            return text
        self.used = True
        return f"c-{self._hash(text.strip().lower())}"

    @property
    def fingerprint(self) -> str:
        """Tells keys apart without telling the key."""
        return self._hash("")

    def check(self, fingerprint: str | None) -> None:
        if fingerprint not in (None, self.fingerprint):
            raise InputError(
                "This graph's customers were hashed with another key, so each would stand twice. "
                f"Copy {KEY_FILE} from the workspace that imported them, or set "
                "GRAPHREC_CUSTOMER_KEY."
            )

    def save_key(self) -> None:
        if self._folder and not self._given_key and not (self._folder / KEY_FILE).exists():
            write_atomically(self._folder / KEY_FILE, self._key, mode=0o600)

    @cached_property
    def _key(self) -> bytes:
        if self._given_key:
            return self._given_key.encode()
        if self._folder and (self._folder / KEY_FILE).exists():
            return (self._folder / KEY_FILE).read_bytes().strip()
        return secrets.token_hex(32).encode()

    def _hash(self, text: str) -> str:
        return hmac.new(self._key, text.encode(), hashlib.sha256).hexdigest()[:24]
