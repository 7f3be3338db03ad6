"""Argon2id hashes of passwords."""

import secrets
import unicodedata
from functools import cache
from threading import BoundedSemaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from graphrec.errors import InputError

MIN_LENGTH, MAX_LENGTH = 10, 200

_hasher = PasswordHasher()
_turns = BoundedSemaphore(2)  # A hash takes 64 MB, so a crowd of logins must queue.


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InputError(f"Choose a password of {MIN_LENGTH} to {MAX_LENGTH} characters.")
    if len(set(password)) < 5:
        raise InputError("That password is too easy to guess. Use more different characters.")
    with _turns:
        return _hasher.hash(_as_typed_anywhere(password))


def matches(password: str, password_hash: str | None) -> bool:
    """Takes as long with no hash as with one, so that time does not tell who has an account."""
    against = password_hash or _decoy()
    try:
        with _turns:
            return _hasher.verify(against, _as_typed_anywhere(password))
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return hash_password(secrets.token_urlsafe())


def _as_typed_anywhere(password: str) -> bytes:
    """Keyboards encode an accented letter in different ways."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
