"""Who is calling, and for whom they may act."""

from contextlib import suppress
from dataclasses import dataclass

from starlette.requests import Request

from graphrec.access.addresses import household
from graphrec.access.keys import Key
from graphrec.access.tokens import Bearer
from graphrec.api.refusals import Refusal
from graphrec.api.service import Service
from graphrec.errors import DatabaseError
from graphrec.shop import Shop

TOKEN_HEADER = "X-User-Token"


@dataclass(frozen=True)
class Caller:
    service: Service
    request: Request
    key: Key
    bearer: Bearer | None  # Whom a storefront's user token stands for.

    @property
    def shop(self) -> Shop:
        return self.service.shop

    @property
    def address(self) -> str:
        return household(self.request.client.host if self.request.client else "")

    @property
    def base_url(self) -> str:
        if public_url := self.service.options.public_url:
            return public_url.rstrip("/")
        host = self.request.headers.get("host")
        return f"{self.request.scope['scheme']}://{host}" if host else ""

    def user(self, named: str | None) -> str | None:
        """The user to act for. With a storefront key, that is the token's user or nobody."""
        if not self.key.public:
            return named
        own = self.bearer.user if self.bearer else None
        if named not in (None, own):
            raise Refusal(403, f"A storefront key needs that user's own token in {TOKEN_HEADER}.")
        return own

    def require_user(self, named: str | None) -> str:
        if (user := self.user(named)) is not None:
            return user
        if self.key.public:
            raise Refusal(403, f"Send a user's or a visitor's token in {TOKEN_HEADER}.")
        raise Refusal(422, "user: Field required.")

    def model(self, version: int | None) -> int | None:
        if version is not None and self.key.public:
            raise Refusal(403, "A storefront key gets the live model. Leave out `model`.")
        return version

    def spend(self, requests: int = 1) -> None:
        if self.key.public:
            self.service.rates.public_requests.spend(self.address, requests)
        else:
            self.service.rates.requests.spend(self.key.id, requests)

    def note(self, action: str) -> None:
        """Enter an action in the journal. It is done, so an outage now must not deny that."""
        with suppress(DatabaseError):
            self.shop.journal.note("admin", f"key {self.key.id} ({self.key.name})", action)


async def find_key(service: Service, request: Request) -> Key:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Refusal(401, "Send `Authorization: Bearer KEY`. `graphrec keys create` makes a key.")
    await service.catch_up_on_keys()
    if key := service.keys.find(secret.strip()):
        return key
    if not service.keys.loaded:
        raise Refusal(503, "Neo4j has not answered since the server started. Try again.")
    raise Refusal(401, "The key is unknown or revoked. `graphrec keys create` makes one.")


def admit(service: Service, request: Request, key: Key, scopes: frozenset[str]) -> Caller:
    if scopes.isdisjoint(key.scopes):
        raise Refusal(403, f"This needs a key with the scope {' or '.join(sorted(scopes))}.")
    bearer = None
    if token := request.headers.get(TOKEN_HEADER):
        if not key.public:
            raise Refusal(403, "Only a storefront key takes a user token. Name the user instead.")
        bearer = service.shop.keys.tokens.check(key.id, token)
    caller = Caller(service, request, key, bearer)
    caller.spend()
    return caller
