"""Keys for the HTTP API. The graph holds a hash of each secret, never the secret."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from graphrec.access.tokens import Tokens
from graphrec.errors import InputError, NotFoundError
from graphrec.files import write_atomically
from graphrec.store.graph import Row
from graphrec.workspace import Workspace

SCOPES = ("storefront", "read", "write", "admin", "metrics")
ANY_ORIGIN = "*"
_MAX_NAME = 100
_MAX_ORIGINS = 50
_ORIGIN = re.compile(r"https?://(?:[a-z0-9_.-]{1,253}|\[[0-9a-f:]{2,39}\])(?::[0-9]{1,5})?")
_DEFAULT_PORT = re.compile(r"(http://.*):80|(https://.*):443")


@dataclass(frozen=True)
class Key:
    id: str
    name: str
    scopes: tuple[str, ...]
    origins: tuple[str, ...]  # The sites whose pages may call with it.
    created_at: datetime
    revoked_at: datetime | None = None

    @property
    def public(self) -> bool:
        """Whether anyone may have read it in a page."""
        return "storefront" in self.scopes

    def opens(self, origin: str) -> bool:
        return origin in self.origins or ANY_ORIGIN in self.origins


def secret_hash(secret: str) -> str:
    """A secret is 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Keys:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stamp_file = workspace.folder / "keys.changed"
        self.tokens = Tokens(workspace.folder)

    def create(
        self, name: str, scopes: Sequence[str], origins: Sequence[str] = ()
    ) -> tuple[Key, str]:
        """A new key and its secret, which cannot be read again."""
        if isinstance(scopes, str) or isinstance(origins, str):
            raise InputError("Give scopes and origins as lists.")
        key = Key(
            secrets.token_hex(6),
            name.strip(),
            tuple(dict.fromkeys(scopes)),
            tuple(dict.fromkeys(map(_as_browsers_send, origins))),
            datetime.now(UTC).replace(microsecond=0),
        )
        _check(key)
        secret = f"gr_{'public' if key.public else 'secret'}_{secrets.token_hex(32)}"
        properties = vars(key) | {"secret_hash": secret_hash(secret)}
        self._workspace.graph.write("keys/create", id=key.id, properties=properties)
        self._announce()
        return key, secret

    def all(self) -> list[Key]:
        return [_as_key(row) for row in self._workspace.graph.read("keys/all")]

    def in_force(self) -> dict[str, Key]:
        """The keys that are not revoked, by the hash of their secrets."""
        rows = self._workspace.graph.read("keys/all")
        return {row["secret_hash"]: _as_key(row) for row in rows if row["revoked_at"] is None}

    def revoke(self, id: str) -> None:
        """The key stops working, and so do the tokens that were signed for it."""
        if not self._workspace.graph.write("keys/revoke", id=id):
            raise _unknown(id)
        self._announce()

    def signing_secret(self, id: str) -> str:
        """What the shop's backend signs user tokens with, for this storefront key."""
        key = next((key for key in self.all() if key.id == id), None)
        if not key:
            raise _unknown(id)
        if not key.public:
            raise InputError(f"The key {id} needs no user tokens. Name a storefront key.")
        return self.tokens.signing_secret(id)

    def stamp(self) -> object:
        """Changes with each key that is made or revoked in this workspace. It costs no query."""
        try:
            status = self._stamp_file.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _announce(self) -> None:
        write_atomically(self._stamp_file, b"")


def _check(key: Key) -> None:
    if not (0 < len(key.name) <= _MAX_NAME and key.name.isprintable()):
        raise InputError(f"Give the key a name of 1 to {_MAX_NAME} printable characters.")
    if not key.scopes or set(key.scopes) - set(SCOPES):
        raise InputError(f"Choose the key's scopes from {', '.join(SCOPES)}.")
    if key.public and len(key.scopes) > 1:
        raise InputError("A storefront key is public, so it takes no other scope. Make two keys.")
    if key.origins and not key.public:
        raise InputError("Only a storefront key takes origins: no other is safe in a page.")
    if len(key.origins) > _MAX_ORIGINS:
        raise InputError(f"A key takes at most {_MAX_ORIGINS} origins. Make several keys.")


def _as_browsers_send(given: str) -> str:
    origin = given.strip().lower().removesuffix("/")
    if origin != ANY_ORIGIN and not _ORIGIN.fullmatch(origin):
        raise InputError(
            f"{given[:100]!r} is not an origin. Write it as https://shop.example, with no path."
        )
    return origin.rpartition(":")[0] if _DEFAULT_PORT.fullmatch(origin) else origin


def _as_key(row: Row) -> Key:
    created = datetime.fromtimestamp(row["created_at"] // 1000, UTC)
    revoked = row["revoked_at"] and datetime.fromtimestamp(row["revoked_at"] // 1000, UTC)
    return Key(
        row["id"], row["name"], tuple(row["scopes"]), tuple(row["origins"]), created, revoked
    )


def _unknown(id: str) -> NotFoundError:
    return NotFoundError(f"There is no key {id[:100]!r}. See `graphrec keys list`.")
