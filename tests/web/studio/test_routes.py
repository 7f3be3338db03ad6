"""Who reaches the studio, and what its forms do."""

import html
import re
from http.client import HTTPConnection

import pytest
from fastapi import FastAPI

from graphrec.store import graph as graph_module
from graphrec.web import studio
from graphrec.web.pages import url
from tests.small_shop import ODD_IDS
from tests.web.clients import PASSWORD, Visitor


def routes():
    (app := FastAPI()).include_router(studio.router, prefix="/studio")
    paths = app.openapi()["paths"].items()
    return [(method, re.sub(r"{\w+}", "1", path)) for path, methods in paths for method in methods]


@pytest.fixture
def does(admin, served_shop):
    """`does(path, **fields)` posts a form, and returns the journal's entry for it."""

    def submit(path, **fields):
        before = served_shop.journal.page(kind="admin").total
        answer = admin.submit(f"/studio/{path}", **fields)
        assert answer.status_code == 303, answer.text
        journal = served_shop.journal.page(kind="admin")
        assert (journal.total, journal.entries[0].who) == (before + 1, "ada@example.com")
        return journal.entries[0].text

    return submit


def test_only_an_administrator_reaches_a_route(site, served_shop, admin):
    served_shop.accounts.register("mia@example.com", PASSWORD)
    stranger, shopper = Visitor(site), Visitor(site).log_in("mia@example.com")
    tokens = {visitor: {"X-CSRF-Token": visitor.csrf} for visitor in (stranger, shopper)}
    assert len(routes()) > 40
    for method, path in routes():
        sent_away = stranger.request(method, path, headers=tokens[stranger])
        assert sent_away.headers["location"].startswith("/login"), path
        refused = shopper.request(method, path, headers=tokens[shopper])
        assert refused.status_code == 403 and "administrators" in refused.text, path
        if method == "post":
            assert admin.post(path).status_code == 403, path  # It lacks the page's token.


def test_an_item_is_corrected_hidden_and_removed(admin, served_shop, does):
    item = served_shop.studio.listings.item
    for odd in ODD_IDS:
        assert f">{odd} · " in html.unescape(admin.get(url("/studio/item", id=odd)).text)

    assert does("item/slot", id="a/b", slot="bag") == "Set the slot of a/b to bag"
    does("item/attribute", id="a/b", kind="color", value="Navy")
    assert item("a/b").slot == "bag"
    assert item("a/b").attributes == [{"kind": "color", "name": "navy", "source": "manual"}]
    does("item/attribute", id="a/b", kind="color", value="")
    assert item("a/b").attributes == []

    does("item/hide", id="a/b", hidden=True)
    assert item("a/b").hidden and not item("a/b").for_sale
    does("item/hide", id="a/b", hidden=False)
    assert item("a/b").for_sale
    does("item/remove", id="a/b")
    assert admin.get(url("/studio/item", id="a/b")).status_code == 404


def test_a_look_is_approved_hidden_and_removed(served_shop, does):
    def status():
        return [look.status for look in served_shop.studio.listings.outfits(search="mine").entries]

    pieces = ["dress", "navy-shoes-0"]
    served_shop.catalog.put_outfit("mine", pieces, user="navy-fan-0", source="shopper")
    assert status() == ["waiting"]
    does("look/approve", id="mine")
    assert status() == ["public"]
    does("look/hide", id="mine", hidden=True)
    assert status() == ["hidden"]
    does("look/remove", id="mine")
    assert status() == []


def test_comments_and_their_authors_are_moderated(admin, served_shop, does):
    shop = served_shop
    login = shop.accounts.register("rude@example.com", PASSWORD)
    comment = shop.comments.add(user := login.account.user, "dress", "Rubbish")
    does("comment/hide", id=comment, hidden=True)
    assert shop.comments.on("dress").total == 0
    assert "Rubbish" in admin.get("/studio/comments?status=hidden").text
    does("comment/remove", id=comment)
    assert shop.comments.page().total == 0

    does("user/disable", id=user, disabled=True)
    assert shop.accounts.logged_in(login.token) is None
    for gone, told in ((user, f"the user {user}"), ("red-fan-11", "a user")):
        assert does("user/erase", id=gone) == f"Erased {told}"
        assert shop.studio.listings.users(search=gone).total == 0


def test_an_administrator_is_added_and_the_last_one_stays(site, admin, served_shop, does):
    last = served_shop.accounts.by_email("ada@example.com").user
    assert "only administrator" in admin.submit("/studio/user/erase", id=last).text
    weak = admin.submit("/studio/admins", email="bo@example.com", password="short")
    assert weak.status_code == 400 and 'value="bo@example.com"' in weak.text
    does("admins", email="bo@example.com", password=PASSWORD)
    assert Visitor(site).log_in("bo@example.com").get("/studio").status_code == 200


def test_a_rule_shows_in_the_preview_until_it_is_removed(admin, served_shop, does):
    def first():
        page = admin.get("/studio/preview?user=navy-fan-1&slot=shoes&model=").text
        return re.search(r'class="results">.*?id=([\w-]+)', page, re.DOTALL)[1]

    refused = admin.submit("/studio/rules", kind="pin", items=["gone", ""], weight="")
    assert refused.status_code == 404 and 'value="gone"' in refused.text
    does("rules", kind="pin", items=["red-shoes-3", ""], weight="")
    assert first() == "red-shoes-3"
    does("rule/remove", id=served_shop.rules.all()[0].id)
    assert first().startswith("navy-shoes")


def test_a_rollback_that_is_sent_twice_goes_back_once(admin, served_shop, does):
    models = served_shop.workspace.models
    second, third = (served_shop.add_model(models.path(1)) for _ in range(2))
    for version in (second, third):
        does("models/promote", version=version)
    assert f'name="to" value="{second}"' in admin.get("/studio/models").text
    does("models/rollback", to=second)
    assert admin.submit("/studio/models/rollback", to=second).status_code == 400
    assert models.live() == second


def test_a_secret_is_shown_once(admin, served_shop, does):
    made = admin.submit("/studio/keys", name="Backend", scopes=["read", "write"])
    [secret] = re.findall(r'id="secret">(\w+)', made.text)
    assert made.headers["cache-control"] == "no-store"
    assert "Backend" in (journal := admin.get("/studio/journal").text)
    assert secret not in journal + admin.get("/studio/keys").text

    [key] = served_shop.keys.in_force().values()
    does("key/revoke", id=key.id)
    assert not served_shop.keys.in_force()


def test_an_upload_over_the_limit_is_refused_unread(admin):
    too_long = {"Content-Length": str(2**30), "X-CSRF-Token": admin.csrf}
    connection = HTTPConnection(admin.base_url.host, admin.base_url.port, timeout=60)
    cookie = "; ".join(map("=".join, admin.cookies.items()))
    kind = {"Content-Type": "multipart/form-data; boundary=x", "Cookie": cookie}
    connection.request("POST", "/studio/import", headers=too_long | kind)
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize("path", ["items", "looks", "users", "gaps", "gaps?gap=photo", "journal"])
def test_a_list_costs_a_few_queries(admin, monkeypatch, path):
    asked, read = [], graph_module.Graph.read
    monkeypatch.setattr(
        graph_module.Graph,
        "read",
        lambda graph, name, /, **given: asked.append(name) or read(graph, name, **given),
    )
    assert admin.get(f"/studio/{path}").status_code == 200
    # The server also follows changes, on a thread of its own.
    assert 2 <= len([name for name in asked if name.startswith(("curate/", "accounts/"))]) <= 4
