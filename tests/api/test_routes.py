"""What the routes answer, and what their writes change."""

import json
import threading
from contextlib import ExitStack, closing
from dataclasses import asdict
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest
from PIL import Image

from graphrec import Filters
from tests.serving import wait_for
from tests.small_shop import ODD_IDS

TOP, BOTTOM = "navy-top-3", "navy-bottom-3"


def without_thumbnails(answer):
    def drop(fields):
        return {name: value for name, value in fields.items() if name != "thumbnail"}

    return json.loads(json.dumps(answer), object_hook=drop)


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"slot": "shoes", "attributes": ["color:red"], "min_price": 20, "max_price": 40},
        {"category": "bottom", "audience": "women", "exclude": [BOTTOM], "size": ["M"]},
        {"only": ["navy-shoes-0", "red-shoes-1"], "include_owned": True, "per_product": 1},
        {"outfits": True},
    ],
)
def test_a_list_is_the_facades(api, filters):
    expected = api.shop.recommend("navy-fan-0", [TOP], Filters(**filters), k=4)
    answer = api.answer("recommend", user="navy-fan-0", given=[TOP], filters=filters, k=4)
    assert without_thumbnails(answer) == asdict(expected)
    assert (answer["model"], answer["personal"], answer["degraded"]) == (1, True, False)
    assert answer["results"]


def test_every_filter_of_the_facade_is_described(api):
    schemas = api[None].get("/openapi.json").json()["components"]["schemas"]
    assert schemas["Filtering"]["properties"].keys() == vars(Filters()).keys()


def test_the_other_answers_are_the_facades(api):
    shop, user, look = api.shop, "red-fan-1", [TOP, BOTTOM]
    cases = [
        ("similar", {"item": TOP}, shop.lists.similar(TOP, user)),
        ("bought-together", {"item": TOP}, shop.lists.bought_together(TOP, user)),
        ("next", {"clicks": look}, shop.lists.next_items(look, user)),
        ("trending", {}, shop.lists.trending(user)),
        ("new-in", {}, shop.lists.new_in(user)),
        ("varied", {}, shop.lists.varied(user)),
        ("score", {"items": look}, shop.lists.scores(look, user)),
        ("explain", {"item": TOP}, shop.explain(TOP, user)),
        ("looks", {"given": [TOP], "budget": 99}, shop.looks.compose(user, [TOP], budget=99)),
        ("looks/swap", {"items": look, "piece": TOP}, shop.looks.swap(look, TOP, user)),
        ("looks/judge", {"items": look}, shop.looks.judge(look, user)),
    ]
    for path, body, expected in cases:
        answer = api.answer(path, user=user, **body)
        assert without_thumbnails(answer) == asdict(expected), path
        assert {"model", "personal"} <= answer.keys(), path


def test_an_unknown_user_gets_a_list_and_an_unknown_item_an_error(api):
    answer = api.answer("recommend", user="stranger")
    assert (len(answer["results"]), answer["personal"]) == (10, False)
    response = api["read"].post("/v1/recommend", json={"given": ["nothing"]})
    assert response.status_code == 404
    assert "'nothing'" in response.json()["message"]


def test_a_batch_answers_in_order_around_a_failure(api):
    requests = [{"list": "similar", "item": item} for item in (TOP, "nothing")]
    similar, failed, own = api.answer(
        "batch", requests=[*requests, {"list": "recommend", "user": "red-fan-2"}]
    )["answers"]
    assert similar == api.answer("similar", item=TOP)
    assert failed["error"] == "not_found"
    assert own == api.answer("recommend", user="red-fan-2")


@pytest.mark.parametrize("event", ["purchase", "dislike"])
@pytest.mark.parametrize("user", ["navy-fan-5", "new@shop.example"])
def test_an_event_shows_in_the_next_answer(api, user, event):
    best = api.ids(user=user)[0]
    api.answer("events", user=user, event=event, item=best)
    assert best not in api.ids(user=user, k=100)
    assert best in api.ids(user=user, k=100, filters={"include_owned": True})


def test_a_dislike_can_be_taken_back(api):
    event = {"user": "fickle", "event": "dislike", "item": TOP}
    api.answer("events", **event)
    api["write"].post("/v1/events/undo", json=event).raise_for_status()
    assert TOP in api.ids(user="fickle", k=100)


def test_an_event_is_stored_once_and_a_batch_whole(api):
    event = {"user": "once", "event": "cart", "item": TOP, "key": "1", "at": "2024-05-01T10:00:00Z"}
    assert api.answer("events", **event) == {"new": 1, "repeated": 0}
    assert api.answer("events/batch", events=[event, event | {"key": "2"}])["new"] == 1
    assert api["write"].post("/v1/events", json=event | {"item": BOTTOM}).status_code == 409
    half_bad = [event | {"key": "3"}, event | {"key": "4", "item": "nothing"}]
    assert api["write"].post("/v1/events/batch", json={"events": half_bad}).status_code == 404
    assert len(api["admin"].get("/v1/users/once").json()["events"]) == 2


def test_stock_shows_in_the_next_answer(api):
    for stock in (0, 3):
        rows = [{"item_id": "dress", "sku": "dress-m", "size": "M", "stock": stock}]
        api["write"].put("/v1/stock", json={"stock": rows}).raise_for_status()
        assert ("dress" in api.ids(k=100)) == (stock > 0)


def test_an_item_is_added_changed_corrected_and_deleted(api):
    def listed():
        results = api.answer("recommend", k=100, reasons=False)["results"]
        return [(r["title"], r["slot"], r["price"]) for r in results if r["id"] == "new"]

    shop = api["write"]
    for row in ({"title": "Scarf", "slot": "accessory", "price": 9.5}, {"price": 7}):
        assert shop.put("/v1/items", json={"items": [{"item_id": "new", **row}]}).json()["changed"]
    shop.patch("/v1/items/new", json={"slot": "bag", "attributes": {"color": "red"}})
    assert listed() == [("Scarf", "bag", 7)]
    assert shop.delete("/v1/items/new").status_code == 204
    assert listed() == []


@pytest.mark.parametrize("id", [*ODD_IDS, "a%2Fb", "a?b#c"])
def test_an_odd_id_stays_itself_in_bodies_and_paths(api, id):
    path = quote(id, safe="")
    api["write"].put("/v1/items", json={"items": [{"item_id": id, "price": 5}]})
    for hidden in (True, False):
        api["write"].patch(f"/v1/items/{path}", json={"hidden": hidden}).raise_for_status()
        assert api.ids(filters={"only": [id]}) == ([] if hidden else [id])
    api.answer("events", user=id, event="view", item=id)
    exported = api["admin"].get(f"/v1/users/{path}").json()
    assert (exported["user"], [event["item"] for event in exported["events"]]) == (id, [id])


def test_a_private_outfit_is_listed_once_approved(api):
    def listed():
        return "mine" in api.ids(filters={"outfits": True}, k=100)

    outfit = {"items": ["red-top-0", BOTTOM], "user": "maker", "private": True}
    api["write"].put("/v1/outfits/mine", json=outfit).raise_for_status()
    assert not listed()
    api["write"].patch("/v1/outfits/mine", json={"approved": True})
    assert listed()
    api["write"].delete("/v1/outfits/mine")
    assert not listed()


def test_a_rule_holds_until_it_is_removed_and_the_journal_says_whose_it_was(api):
    last = api.ids(k=100)[-1]
    rule = api.answer("rules", kind="pin", items=[last])
    assert api["read"].get("/v1/rules").json() == {"rules": [rule]}
    assert api.ids()[0] == last
    api["write"].delete(f"/v1/rules/{rule['id']}")
    assert last not in api.ids()
    assert api.keys["write"].id in api.shop.journal.page().entries[0].who


def test_a_joined_history_is_the_customers(api):
    api.answer("events", user="guest", event="purchase", item=TOP)
    api["write"].post("/v1/users/join", json={"visitor": "guest", "customer": "dora"})
    assert TOP not in api.ids(user="dora", k=100)
    assert api["admin"].get("/v1/users/guest").status_code == 404


def test_an_erased_user_is_unknown_at_once(api):
    assert api.answer("recommend", user="red-fan-7")["personal"]
    assert api["admin"].delete("/v1/users/red-fan-7").json()["events"] == 6
    assert not api.answer("recommend", user="red-fan-7")["personal"]
    assert api.ids(user="red-fan-7") == api.ids()
    assert api["admin"].get("/v1/users/red-fan-7").status_code == 404


def test_a_thumbnail_loads_without_a_key(api, folder_of):
    folder = folder_of(items="item_id,slot,image\nshown,bag,photo.png\n")
    Image.new("RGB", (600, 600), "red").save(folder / "photo.png")
    api.shop.import_files(folder)
    # The import scores it, and the server swaps that model in: not during a later test.
    wait_for(lambda: api.shop.live.recommender().model.item_numbers(["shown"])[0] >= 0)
    [result] = api.answer("recommend", filters={"only": ["shown"]})["results"]
    assert result["thumbnail"].startswith(api.url)
    assert api[None].get(result["thumbnail"]).headers["Content-Type"] == "image/webp"


@pytest.mark.parametrize("reasons", [False, True])
def test_lists_that_are_asked_for_at_once_are_each_callers_own(api, monkeypatch, reasons):
    users = ["navy-fan-0", "red-fan-1", None, "stranger", "navy-fan-0", "red-fan-2"]
    ask = {"reasons": reasons, "filters": {"min_price": 10}}  # Rounding would order the belts.
    alone = [api.answer("recommend", user=user, **ask) for user in users]
    sizes, together, all_sent = [], api.shop.recommend_together, threading.Event()

    def held(users, *arguments, **options):
        sizes.append(len(users))
        all_sent.wait(60)
        return together(users, *arguments, **options)

    monkeypatch.setattr(api.shop, "recommend_together", held)
    address, key = urlsplit(api.url).netloc, {"Authorization": f"Bearer {api.secrets['read']}"}
    with ExitStack() as stack:
        lines = [stack.enter_context(closing(HTTPConnection(address, timeout=300))) for _ in users]
        for line in lines:  # New connections may be accepted one in each turn of the event loop.
            line.request("GET", "/healthz")
            line.getresponse().read()
        for line, user in zip(lines, users, strict=True):
            line.request("POST", "/v1/recommend", json.dumps(ask | {"user": user}), key)
            wait_for(lambda: sizes)  # The first holds up the server, and the others queue up.
        all_sent.set()
        at_once = [json.load(line.getresponse()) for line in lines]
    for answer, expected in zip(at_once, alone, strict=True):
        for result in expected["results"]:
            result["score"] = pytest.approx(result["score"], abs=1e-4)
        assert answer == expected
    assert max(sizes) > 1


@pytest.mark.parametrize("things", ["items", "outfits"])
def test_an_edit_that_says_nothing_is_refused(api, things):
    assert api["write"].patch(f"/v1/{things}/unknown", json={}).status_code == 422
