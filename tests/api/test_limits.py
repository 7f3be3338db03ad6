"""Bad requests, too many requests, and the server's own faults."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphrec import InputError
from graphrec.access.addresses import household
from graphrec.api.options import ServeOptions, load_options
from graphrec.store.waiting import about_to_wait

VIEW = {"user": "ann", "event": "view", "item": "dress"}


@pytest.fixture(scope="module")
def shop(new_trained_shop):
    return new_trained_shop()


@pytest.fixture
def api(shop, serve):
    limits = {"public_requests_per_minute": 8, "public_events_per_minute": 3}
    with serve(shop, requests_per_minute=30, visitors_per_hour=2, **limits) as api:
        yield api


def test_a_bad_body_is_refused_with_its_cause(api):
    cases = [
        (b"{", 400, "Invalid JSON"),
        (b"\xff", 400, "Invalid JSON"),
        (b'{"user": "\\ud800"}', 400, "Invalid JSON"),
        (b'{"user":' + b"[" * 100_000, 400, "recursion"),
        (b"[]", 422, "body"),
        (b'{"k": 101}', 422, "k: "),
        (b'{"k": 0}', 422, "k: "),
        (b'{"user": 7}', 422, "user: "),
        (b'{"usr": "ann"}', 422, "usr: "),
        (b'{"filters": {"max_price": NaN}}', 422, "filters.max_price"),
        (b'{"filters": {"attributes": ["navy"]}}', 422, "kind:value"),
        (b" " * (2**20 + 1), 413, "1,048,576 bytes"),
        ((b" " * 2**16 for _ in range(17)), 413, "1,048,576 bytes"),
    ]
    for content, status, cause in cases:
        response = api["read"].post("/v1/recommend", content=content)
        assert (response.status_code, cause in response.json()["message"]) == (status, True), cause
    assert api["storefront"].post("/v1/recommend", content=b" " * 100_000).status_code == 413
    too_many = {"events": [VIEW] * 1_001}
    assert api["write"].post("/v1/events/batch", json=too_many).status_code == 422
    too_many = {"requests": [{"list": "trending"}] * 51}
    assert api["read"].post("/v1/batch", json=too_many).status_code == 422


def test_a_wrong_path_or_method_is_answered_in_json(api):
    assert api[None].get("/v1/nothing").json()["error"] == "not_found"
    response = api[None].get("/v1/items/dress")
    assert (response.status_code, response.headers["Allow"]) == (405, "DELETE, PATCH")


def test_each_key_has_its_own_rate_and_a_batch_counts_its_lists(api):
    batch = {"requests": [{"list": "trending", "reasons": False}] * 30}
    assert api["read"].post("/v1/batch", json=batch).status_code == 200
    refused = api["read"].post("/v1/trending")
    assert refused.status_code == 429
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert api["admin"].post("/v1/trending").status_code == 200


def test_one_address_cannot_use_up_a_storefront_key(api):
    def statuses(path, times, address, **more):
        headers = api.token("ann") | {"X-Forwarded-For": address}
        return [api["storefront"].post(path, headers=headers, **more).status_code for _ in times]

    assert statuses("/v1/trending", range(9), "192.0.2.1") == [200] * 8 + [429]
    assert statuses("/v1/events", range(4), "192.0.2.2", json=VIEW) == [200] * 3 + [429]
    assert statuses("/v1/visitors", range(3), "192.0.2.3") == [200] * 2 + [429]


def test_an_ipv6_network_counts_as_one_address():
    assert household("2001:db8::1") == household("2001:db8::2") != household("2001:db8:0:1::1")
    assert household("::ffff:192.0.2.1") == household("192.0.2.1") != household("192.0.2.2")


def test_an_unexpected_error_is_kept_from_the_caller_and_journaled(api, monkeypatch):
    def fail(**_):
        raise ZeroDivisionError("private detail")

    monkeypatch.setattr(api.shop.lists, "trending", fail)
    response = api["read"].post("/v1/trending", headers={"X-Request-ID": "mine-1"})
    assert (response.status_code, response.json()["request_id"]) == (500, "mine-1")
    assert "private" not in response.text
    entry = api.shop.journal.page(kind="error").entries[0]
    assert "ZeroDivisionError" in entry.text
    assert "mine-1" in entry.text


def test_a_request_that_waits_holds_up_no_other(api, monkeypatch):
    waiting, released, trending = threading.Event(), threading.Event(), api.shop.lists.trending

    def stalled(**arguments):
        about_to_wait()
        waiting.set()
        assert released.wait(60)
        return trending(**arguments)

    monkeypatch.setattr(api.shop.lists, "trending", stalled)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(api["read"].post, "/v1/trending", json={"reasons": False})
        assert waiting.wait(60)
        assert api.ids(user="navy-fan-0")
        released.set()
        assert slow.result().status_code == 200


def test_no_text_of_a_request_becomes_a_label(api):
    api["admin"].get("/v1/users/ann@shop.example", headers={"X-Request-ID": "a b"})
    api[None].request("PURGE", "/ann")
    text = api["metrics"].get("/metrics").text
    assert 'method="GET",route="/v1/users/{user}",status="404"} 1.0' in text
    assert "graphrec_model_version 1.0" in text
    assert "ann@" not in text
    assert "/ann" not in text
    assert "PURGE" not in text


def test_flags_outrank_the_environment_and_that_the_file(tmp_path, monkeypatch):
    assert load_options(tmp_path, {}).host == "127.0.0.1"
    (tmp_path / "graphrec.toml").write_text("[serve]\nport = 1\nworkers = 2\nshop = true")
    monkeypatch.setenv("GRAPHREC_SERVE_WORKERS", "3")
    options = load_options(tmp_path, {"port": 4, "shop": None})
    assert options == ServeOptions(port=4, workers=3, shop=True)
    with pytest.raises(InputError, match="workers must be from 1"):
        load_options(tmp_path, {"workers": 0})


def test_without_a_model_the_server_lives_but_is_not_ready(empty_shop, serve):
    with serve(empty_shop()) as api:
        assert api[None].get("/healthz").status_code == 200
        assert api[None].get("/readyz").status_code == 503
        response = api["read"].post("/v1/recommend")
        assert (response.status_code, "graphrec train" in response.text) == (503, True)
        assert api["admin"].get("/v1/models").json() == {"models": []}
