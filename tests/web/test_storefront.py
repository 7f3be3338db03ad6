"""What the shop's pages store, show and keep from whom."""

import html
import re
import threading
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import pytest

from graphrec.store import graph as store
from graphrec.store.waiting import MustWait
from graphrec.web.pages import url
from tests.serving import wait_for
from tests.small_shop import ODD_IDS
from tests.web.clients import PASSWORD, Visitor

PAGES = [
    "/",
    "/browse",
    "/browse?q=red&slot=top&max_price=",
    "/item?id=navy-top-0",
    "/look",
    "/look?piece=navy-top-0&piece=navy-bottom-1",
    "/look?piece=navy-top-0&piece=navy-bottom-1&swap=navy-top-0",
    "/cart",
    "/wardrobe",
    "/wardrobe?show=looks",
]


def linked_items(page):
    links = re.findall(r'href="(/item\?[^"]*)"', page.text)
    return [parse_qs(urlsplit(html.unescape(link)).query)["id"][0] for link in links]


def value(page, name):
    return re.search(rf'name="{name}" value="([^"]*)"', page.text)[1]


def buy(visitor, *items):
    visitor.submit("/cart/add-look", piece=items)
    return visitor.submit("/checkout", order=value(visitor.get("/cart"), "order")).headers[
        "location"
    ]


def test_looking_stores_nothing(site, served_shop):
    def size():
        return served_shop.workspace.graph.read_text(
            "RETURN COUNT { (n:User|Session|Throttle) } AS nodes, COUNT { (:User)-->() } AS edges"
        )

    before, crawler = size(), Visitor(site)
    assert "data-viewed" not in crawler.get("/item?id=dress").text
    assert "Disallow: /look" in crawler.get("/robots.txt").text
    assert crawler.head("/").status_code == 200
    assert [crawler.get(path).status_code for path in PAGES] == [200] * len(PAGES)
    assert "Next for this visit" in crawler.get("/").text
    assert size() == before


def test_a_visitor_s_clicks_and_cart_carry_over(site, served_shop):
    Visitor(site).register("cam@example.com").submit("/cart/add", item="dress")
    visitor = Visitor(site)
    for _ in range(2):
        visitor.get("/item?id=red-top-1")
        assert visitor.submit("/item/viewed", item="red-top-1").status_code == 204
    visitor.submit("/item/opinion", item="red-top-2", opinion="like")
    visitor.submit("/cart/add", item="red-top-3")
    visitor.log_in("cam@example.com")
    assert linked_items(visitor.get("/cart")) == ["dress", "red-top-3"]
    events = served_shop.users.export(served_shop.accounts.by_email("cam@example.com").user)[
        "events"
    ]
    assert sorted(event["event"] for event in events) == ["cart", "cart", "like", "view"]
    visitor.submit("/logout")
    assert linked_items(visitor.get("/cart")) == []
    assert "Next for this visit" not in visitor.get("/").text


def test_a_login_tells_of_pieces_that_did_not_fit_the_cart(site, monkeypatch):
    Visitor(site).register("ida@example.com").submit("/cart/add", item="dress")
    visitor = Visitor(site)
    visitor.submit("/cart/add-look", piece=["red-top-3", "red-bottom-3", "red-shoes-3"])
    monkeypatch.setattr("graphrec.shopping.carts.MAX_LINES", 2)
    cart = visitor.log_in("ida@example.com").get("/cart")
    assert linked_items(cart) == ["dress", "red-top-3"]
    assert "2 of the pieces that you just chose did not fit" in cart.text


def test_odd_ids_stay_themselves_from_link_to_cart(site):
    visitor = Visitor(site)
    assert sorted(linked_items(visitor.get("/browse?q=belt"))) == sorted(ODD_IDS)
    for item in ODD_IDS:
        assert html.unescape(value(visitor.get(url("/item", id=item)), "item")) == item
        assert visitor.submit("/cart/add", item=item).headers["location"] == url("/item", id=item)
    assert linked_items(visitor.get("/cart")) == ODD_IDS


def test_a_shopper_reaches_nobody_else_s_data(site):
    ann, bob = (Visitor(site).register(f"{name}@example.com") for name in ("ann", "bob"))
    order = buy(ann, "navy-top-1")
    ann.submit("/cart/add", item="dress")
    ann.submit("/look/save", piece=["dress", "navy-shoes-0"])
    ann.submit("/item/comment", item="dress", text="Mine")
    hers = {path: ann.get(path) for path in ("/cart", "/wardrobe?show=looks", "/item?id=dress")}
    cart, looks, item = hers.values()

    assert (ann.get(order).status_code, bob.get(order).status_code) == (200, 404)
    assert linked_items(bob.get("/cart")) == linked_items(bob.get("/wardrobe")) == []
    assert "No saved looks" in bob.get("/wardrobe?show=looks").text
    assert "ann@" not in bob.get("/item?id=dress").text + bob.get("/account/data").text
    bob.submit("/cart/change", line=value(cart, "line"), quantity=0)
    bob.submit("/checkout", order=value(cart, "order"))
    bob.submit("/wardrobe/remove-look", look=value(looks, "look"))
    bob.submit("/item/comment/remove", item="dress", comment=value(item, "comment"))
    for path, name in zip(hers, ("order", "look", "comment"), strict=True):
        assert value(ann.get(path), name) == value(hers[path], name)


def test_a_shopper_reaches_no_admin_page(site):
    shopper = Visitor(site).register("dee@example.com", role="admin")
    assert shopper.get("/studio", follow_redirects=True).status_code == 403
    assert Visitor(site).get("/studio", follow_redirects=True).url.path == "/login"


def test_deleting_an_account_takes_its_password_and_leaves_nothing(site, served_shop):
    eve = Visitor(site).register("eve@example.com", name="Eve")
    eve.submit("/item/comment", item="mens", text="Too long in the leg")
    assert "Too long in the leg" in eve.get("/account/data").text
    assert eve.submit("/account/delete", password="wrong").status_code == 400
    assert eve.submit("/account/delete", password=PASSWORD).status_code == 303
    assert eve.get("/account").status_code == 303
    assert "Too long in the leg" not in eve.get("/item?id=mens").text
    assert served_shop.accounts.page(search="eve@").total == 0


def test_a_refused_comment_is_not_lost(site):
    page = (
        Visitor(site)
        .register("fay@example.com")
        .submit("/item/comment", item="mens", text="x" * 1001)
    )
    assert page.status_code == 400 and "x" * 1001 in page.text


def test_the_rest_of_a_look_is_filled_in_within_the_budget(site):
    visitor = Visitor(site)
    page = visitor.get("/look/fill?piece=red-top-2&budget=60", follow_redirects=True)
    pieces = page.url.params.get_list("piece")
    assert "red-top-2" in pieces and len(pieces) > 1
    assert float(re.search(r"Total</span> ([\d.]+)", page.text)[1]) <= 60
    page = visitor.get("/look/fill?piece=red-top-2&budget=31", follow_redirects=True)
    assert "within this budget" in page.text and page.url.params.get_list("piece") == ["red-top-2"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/nowhere", 404),
        ("/item?id=nothing", 404),
        ("/item", 400),
        ("/browse?page=0", 400),
        ("/browse?page=99", 200),
        ("/browse?max_price=nan", 400),
        ("/browse?sort=x", 400),
        ("/browse?slot=x&color=%00", 200),
        ("/look?piece=nothing&slot=x&swap=y", 200),
        ("/look?piece=red-top-0&piece=red-top-1&piece=mens&swap=mens&budget=1", 200),
        ("/look/fill?piece=red-top-0&piece=dress", 303),
        ("/wardrobe?show=x", 400),
    ],
)
def test_a_wrong_address_gets_a_page(site, path, status):
    page = Visitor(site, cookies={"graphrec_visit": "[[[1", "graphrec_session": "x"}).get(path)
    assert page.status_code == status
    assert status == 303 or "<h1" in page.text


def test_a_page_takes_a_fixed_number_of_queries(site, served_shop, monkeypatch):
    queries, fetch = [], store._fetch

    def counting(session, query, parameters):
        # Not the threads that follow changes, nor the trends, which are counted by the clock.
        if "AnyIO" in threading.current_thread().name and query != store.cypher("serve/trending"):
            queries.append(query)
        return fetch(session, query, parameters)

    def count(path):
        queries.clear()
        assert shopper.get(path).status_code == 200
        return len(queries)

    def held_in_memory():
        with suppress(MustWait), served_shop.live.at_once():
            return served_shop.recommend(user, reasons=False)

    def counts():
        # Until the server has followed a shopper's write, each list asks Neo4j what they have done.
        wait_for(held_in_memory)
        return [min(count(path), count(path)) for path in PAGES]  # The first may fill a cache.

    def act(n):
        look = [f"navy-{slot}-{n}" for slot in ("top", "bottom", "shoes")]
        buy(shopper, *look)
        shopper.submit("/cart/add-look", piece=[piece.replace("navy", "red") for piece in look])
        shopper.submit("/look/save", piece=look)
        served_shop.comments.add(f"red-fan-{n}", "navy-top-0", "Fine")

    monkeypatch.setattr(store, "_fetch", counting)
    shopper = Visitor(site).register("gus@example.com")
    user = served_shop.accounts.by_email("gus@example.com").user
    act(2)
    few = counts()
    for n in (3, 4, 5):
        act(n)
    assert counts() == few
    assert min(few) >= 2 and max(few) <= 8, few


def test_while_neo4j_is_away_pages_say_so_and_nobody_is_logged_out(site, served_shop, monkeypatch):
    shopper, visitor = Visitor(site).register("hal@example.com"), Visitor(site)
    with monkeypatch.context() as patch:
        patch.setattr("graphrec.recommend.live.recover", lambda *_: None)
        patch.setattr(served_shop.workspace.graph, "down", True)
        for page in (shopper.get("/"), visitor.get("/cart")):
            assert page.status_code == 503 and "try again in a minute" in page.text
            assert "bolt" not in page.text
        assert linked_items(visitor.get("/browse")) and linked_items(visitor.get("/"))
    assert shopper.get("/account").status_code == 200


def test_each_piece_put_in_a_cart_counts_against_the_whole_ipv6_network(site, monkeypatch):
    monkeypatch.setattr("graphrec.access.quota.monotonic", lambda: 0)
    pieces = [f"no-such-{n}" for n in range(49)]

    def status(n):
        visitor = Visitor(site, headers={"X-Forwarded-For": f"2001:db8::{n}"})
        return visitor.submit("/cart/add-look", piece=pieces).status_code

    assert [status(n) for n in range(1, 8)] == [303] * 6 + [429]
