"""Every route, with no key, with each scope, and as another user."""

import json
import re
from pathlib import Path

import pytest

from graphrec.access.keys import SCOPES
from graphrec.api.app import create_app
from graphrec.api.options import ServeOptions
from tests.api.conftest import ORIGIN
from tests.serving import client, wait_for

MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text()
ANN, BOB = "navy-fan-0", "red-fan-0"
TOP, BOTTOM = "navy-top-3", "navy-bottom-3"
ASK, TELL = "storefront read admin", "storefront write admin"
VIEW = {"user": ANN, "event": "view", "item": TOP}

# Each route's scopes, and a request that harms nothing. A new route must be added here.
ROUTES = {
    "POST /v1/recommend": (ASK, {"user": ANN}),
    "POST /v1/similar": (ASK, {"user": ANN, "item": TOP}),
    "POST /v1/bought-together": (ASK, {"user": ANN, "item": TOP}),
    "POST /v1/next": (ASK, {"user": ANN, "clicks": [TOP]}),
    "POST /v1/trending": (ASK, {"user": ANN}),
    "POST /v1/new-in": (ASK, {"user": ANN}),
    "POST /v1/varied": (ASK, {"user": ANN}),
    "POST /v1/batch": (ASK, {"requests": [{"list": "trending"}, {"list": "varied", "user": ANN}]}),
    "POST /v1/score": ("read admin", {"user": ANN, "items": [TOP]}),
    "POST /v1/explain": ("read admin", {"user": ANN, "item": TOP}),
    "POST /v1/looks": (ASK, {"user": ANN, "k": 1}),
    "POST /v1/looks/swap": (ASK, {"user": ANN, "items": [TOP, BOTTOM], "piece": TOP}),
    "POST /v1/looks/judge": (ASK, {"user": ANN, "items": [TOP, BOTTOM]}),
    "POST /v1/events": (TELL, VIEW),
    "POST /v1/events/batch": (TELL, {"events": [VIEW]}),
    "POST /v1/events/undo": (TELL, {"user": ANN, "event": "like", "item": TOP}),
    "PUT /v1/items": ("write admin", {"items": [{"item_id": TOP}]}),
    "PATCH /v1/items/{id}": ("write admin", {"hidden": False}),
    "DELETE /v1/items/{id}": ("write admin", None),
    "PUT /v1/stock": ("write admin", {"stock": [{"item_id": TOP, "available": True}]}),
    "PUT /v1/outfits/{id}": ("write admin", {"items": [TOP, "none"], "user": ANN}),
    "PATCH /v1/outfits/{id}": ("write admin", {"hidden": False}),
    "DELETE /v1/outfits/{id}": ("write admin", None),
    "GET /v1/rules": ("read write admin", None),
    "POST /v1/rules": ("write admin", {"kind": "pin", "items": ["none"]}),
    "DELETE /v1/rules/{id}": ("write admin", None),
    "POST /v1/visitors": ("storefront", None),
    "POST /v1/visitors/join": ("storefront", {"visitor_token": "VISITOR_TOKEN"}),
    "POST /v1/users/join": ("write admin", {"visitor": "none", "customer": ANN}),
    "GET /v1/users/{user}": ("admin", None),
    "DELETE /v1/users/{user}": ("admin", None),
    "GET /v1/models": ("admin", None),
    "POST /v1/models/{version}/promote": ("admin", None),
    "POST /v1/models/rollback": ("admin", None),
    "GET /metrics": ("metrics admin", None),
}
OPEN = {"GET /healthz", "GET /readyz", "GET /openapi.json"}


def call(api, scope, route, headers=None):
    method, path = route.format(id="none", user="none", version=99).split()
    _, visitor_token = api.shop.keys.tokens.new_visitor(api.keys["storefront"].id)
    body = json.dumps(ROUTES[route][1]).replace("VISITOR_TOKEN", visitor_token)
    return api[scope].request(method, path, content=ROUTES[route][1] and body, headers=headers)


def test_the_walk_covers_every_route_of_the_app(api):
    routes = create_app(api.shop, ServeOptions()).routes
    found = {f"{m} {route.path_format}" for route in routes for m in route.methods - {"HEAD"}}
    assert found == ROUTES.keys() | OPEN
    for route in OPEN:
        assert api[None].request(*route.split()).status_code == 200


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_needs_a_key(api, route):
    for headers in ({}, {"Authorization": "Bearer gr_secret_0"}, api.token(ANN)):
        response = call(api, None, route, headers)
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_opens_to_its_scopes_alone(api, route):
    for scope in SCOPES:
        response = call(api, scope, route, api.token(ANN) if scope == "storefront" else None)
        expected = (200, 204, 404) if scope in ROUTES[route][0].split() else (403,)
        assert response.status_code in expected, (scope, response.text)


@pytest.mark.parametrize("route", [r for r, (_, body) in ROUTES.items() if ANN in str(body)])
def test_a_storefront_key_cannot_act_for_another_user(api, route):
    before = api.shop.users.export(ANN)
    visitor = {"X-User-Token": api["storefront"].post("/v1/visitors").json()["token"]}
    for headers in ({}, api.token(BOB), visitor):
        assert call(api, "storefront", route, headers).status_code == 403
    forged = {"X-User-Token": api.shop.keys.tokens.sign("another key", ANN)}
    assert call(api, "storefront", route, forged).status_code in (401, 403)
    assert api.shop.users.export(ANN) == before


def test_the_token_names_the_user(api):
    page = api["storefront"]
    own = page.post("/v1/recommend", headers=api.token(BOB)).json()
    assert own["personal"]
    assert [result["id"] for result in own["results"]] == api.ids(user=BOB)
    assert not page.post("/v1/recommend").json()["personal"]
    assert api["read"].post("/v1/recommend", headers=api.token(BOB)).status_code == 403


@pytest.mark.parametrize(
    "more",
    [{"event": "purchase"}, {"at": "2020-01-01T00:00:00Z"}, {"order_id": "1"}, {"rating": 0}],
)
def test_a_page_cannot_claim_what_only_the_shop_knows(api, more):
    response = api["storefront"].post("/v1/events", json=VIEW | more, headers=api.token(ANN))
    assert response.status_code == 403


def test_a_page_cannot_have_another_model_loaded(api):
    assert api["storefront"].post("/v1/recommend", json={"model": 1}).status_code == 403


def test_a_visitor_clicks_and_then_logs_in(api):
    page, click = api["storefront"], {"event": "like", "item": "red-top-1"}
    assert page.post("/v1/events", json=click).status_code == 403
    token = page.post("/v1/visitors").json()["token"]
    assert page.post("/v1/events", json=click, headers={"X-User-Token": token}).json()["new"] == 1
    assert page.post("/v1/recommend", headers={"X-User-Token": token}).json()["personal"]

    def join(visitor_token, headers):
        body = {"visitor_token": visitor_token}
        return page.post("/v1/visitors/join", json=body, headers=headers).status_code

    assert join(token, {}) == 403
    assert join(api.token(BOB)["X-User-Token"], api.token("carla")) == 403
    assert join(token, api.token("carla")) == 204
    assert [event["item"] for event in api.shop.users.export("carla")["events"]] == ["red-top-1"]


def test_a_key_works_once_made_and_stops_once_revoked(api):
    key, secret = api.shop.keys.create("brief", ["read"])
    with client(api.url, secret) as caller:
        assert caller.get("/v1/rules").status_code == 200
        api.shop.keys.revoke(key.id)
        assert caller.get("/v1/rules").status_code == 401


def test_a_revocation_from_another_machine_is_seen(api):
    key, secret = api.shop.keys.create("brief", ["read"])
    with client(api.url, secret) as caller:
        assert caller.get("/v1/rules").status_code == 200
        api.shop.workspace.graph.write("keys/revoke", id=key.id)
        wait_for(lambda: caller.get("/v1/rules").status_code == 401)


def test_cors_opens_to_a_keys_own_origins(api):
    def allowed(response):
        return response.status_code, response.headers.get("Access-Control-Allow-Origin")

    ours, theirs = {"Origin": ORIGIN}, {"Origin": "https://other.example"}
    page, asking = api["storefront"], {"Access-Control-Request-Method": "POST"}
    preflight = api[None].options("/v1/looks", headers=ours | asking)
    assert allowed(preflight) == (204, ORIGIN)
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    assert allowed(api[None].options("/v1/looks", headers=theirs | asking)) == (403, None)
    assert allowed(page.post("/v1/trending", headers=ours)) == (200, ORIGIN)
    assert allowed(page.post("/v1/similar", json={"item": "none"}, headers=ours)) == (404, ORIGIN)
    assert allowed(page.post("/v1/trending", headers=theirs)) == (403, None)
    assert allowed(page.post("/v1/trending", headers={"Origin": api.url})) == (200, None)
    assert allowed(api["admin"].post("/v1/trending", headers=ours)) == (403, None)


def test_the_manual_gives_each_route_with_its_scopes():
    rows = [line.split("|")[1:3] for line in MANUAL.splitlines() if re.match(r"\| `[A-Z]+ /", line)]
    told = {
        route: {*scopes.strip().split(", "), "admin"}
        for routes, scopes in rows
        for route in re.findall("`(.*?)`", routes)
        if route not in OPEN
    }
    assert told == {route: {*scopes.split(), "admin"} for route, (scopes, _) in ROUTES.items()}


def test_the_manuals_backend_signs_a_token_that_works(api, monkeypatch):
    monkeypatch.setenv("SIGNING_SECRET", api.shop.keys.signing_secret(api.keys["storefront"].id))
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], backend := {})
    headers = {"X-User-Token": backend["user_token"](ANN)}
    assert api["storefront"].post("/v1/recommend", headers=headers).json()["personal"]
