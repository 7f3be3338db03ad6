"""A server over the small shop, with a key of each scope."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx
import pytest

from graphrec import Shop
from graphrec.access.keys import SCOPES, Key
from tests.serving import client, in_thread

ORIGIN = "https://shop.example"


@dataclass
class Api:
    shop: Shop
    url: str
    keys: dict[str, Key]
    secrets: dict[str, str]
    clients: dict[str | None, httpx.Client]

    def __getitem__(self, scope):
        """A client with a key of that scope, or with none."""
        return self.clients[scope]

    def token(self, user):
        """The header with which the storefront key acts for a user."""
        return {"X-User-Token": self.shop.keys.tokens.sign(self.keys["storefront"].id, user)}

    def answer(self, path, **body):
        response = self["admin"].post(f"/v1/{path}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def ids(self, path="recommend", **body):
        return [result["id"] for result in self.answer(path, reasons=False, **body)["results"]]


@pytest.fixture(scope="session")
def serve():
    """`with serve(shop, **options) as api`"""

    @contextmanager
    def serving(shop, **options):
        keys, secrets = {}, {}
        for scope in SCOPES:
            origins = [ORIGIN] if scope == "storefront" else []
            keys[scope], secrets[scope] = shop.keys.create(scope, [scope], origins)
        with in_thread(shop, **options) as url, ExitStack() as stack:
            clients = {s: stack.enter_context(client(url, secrets.get(s))) for s in (*SCOPES, None)}
            yield Api(shop, url, keys, secrets, clients)

    return serving


@pytest.fixture(scope="module")
def api(new_trained_shop, serve):
    shop = new_trained_shop()
    with pytest.MonkeyPatch.context() as patch:
        # Scoring new items starts a process that loads torch; tests/writes covers it.
        patch.setattr("graphrec.recommend.new_items.NewItems.tend", lambda _: None)
        with serve(shop, public_requests_per_minute=10**6) as api:
            yield api
