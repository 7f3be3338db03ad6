"""User tokens: JWTs that let a storefront key act for one user, for a while."""

import hmac
import re
import secrets
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jwt
from filelock import FileLock

from graphrec.errors import InputError
from graphrec.files import write_atomically
from graphrec.loaders.checks import MAX_ID

KEY_FILE = "token.key"
LONGEST_LIFE = 30 * 24 * 3600
_ALGORITHM = "HS256"
_CLOCK_SKEW = 30
_USER = re.compile(rf"[^\ud800-\udfff]{{1,{MAX_ID}}}")  # Half a surrogate pair is no character.


class TokenError(InputError):
    """A token is forged, expired or malformed."""


@dataclass(frozen=True)
class Bearer:
    """Whom a token stands for."""

    user: str
    visitor: bool  # An anonymous visitor, whose id graphrec made up.


class Tokens:
    """Each storefront key has a signing secret of its own, derived from the workspace's token.key.

    So a copy of the graph lets nobody sign, and a new key replaces a secret that has leaked.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder / KEY_FILE

    def signing_secret(self, key_id: str) -> str:
        return hmac.digest(self._root, key_id.encode(), "sha256").hex()

    def sign(self, key_id: str, user: str, seconds: int = 3600) -> str:
        return self._signed(key_id, seconds, sub=user)

    def new_visitor(self, key_id: str) -> tuple[str, str]:
        """An id that nobody could have chosen, and its token."""
        visitor = f"v-{secrets.token_hex(16)}"
        return visitor, self._signed(key_id, LONGEST_LIFE, sub=visitor, visitor=True)

    def check(self, key_id: str, token: str) -> Bearer:
        try:
            claims = jwt.decode(
                token, self._key(key_id), options={"require": ["sub", "exp"]}, leeway=_CLOCK_SKEW
            )
        except jwt.ExpiredSignatureError:
            raise TokenError("The user token has expired. Get a new one.") from None
        except (jwt.InvalidTokenError, UnicodeError):
            raise TokenError(
                f"The user token is not valid. Sign it with {_ALGORITHM} and this key's signing "
                "secret, with the user's id as text in `sub`, and with `exp`."
            ) from None
        if int(claims["exp"]) > time.time() + LONGEST_LIFE + _CLOCK_SKEW:
            raise TokenError("A user token may last 30 days at most. Give `exp` in seconds.")
        if not _USER.fullmatch(claims["sub"]):
            raise TokenError(f"The user token's `sub` must have 1 to {MAX_ID} characters.")
        return Bearer(claims["sub"], claims.get("visitor") is True)

    def _signed(self, key_id: str, seconds: int, **claims: object) -> str:
        claims["exp"] = int(time.time()) + seconds
        return jwt.encode(claims, self._key(key_id))

    def _key(self, key_id: str) -> jwt.Key:
        return jwt.Key.load(self.signing_secret(key_id), _ALGORITHM)

    @cached_property
    def _root(self) -> bytes:
        if not self._file.exists():
            with FileLock(self._file.with_suffix(".lock")):  # Workers may get here together.
                if not self._file.exists():
                    write_atomically(self._file, secrets.token_hex(32).encode(), mode=0o600)
        return self._file.read_bytes().strip()
