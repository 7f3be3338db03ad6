"""Every kind of list, under the same filters and rules. A test removes the rules it adds."""

import json
from collections import Counter
from contextlib import contextmanager
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from graphrec import Filters, InputError, NotFoundError
from graphrec.recommend.answers import RULE_KINDS
from graphrec.store.graph import Graph
from graphrec.writes.events import Event
from tests.shelves import PRODUCTS, SIZES_IN_STOCK, every_list, fill, ids, list_makers
from tests.small_shop import tables

ITEMS = tables()["items"].set_index("item_id")
FAN = "red-fan-0"
OWNED = {*tables()["interactions"].query("user_id == @FAN").item_id}


@pytest.fixture(scope="module")
def shop(new_trained_shop, tmp_path_factory):
    return fill(new_trained_shop(), tmp_path_factory.mktemp("more"))


@contextmanager
def ruled(shop, *rules):
    added = [shop.rules.add(kind, items) for kind, items in rules]
    try:
        yield
    finally:
        for rule in added:
            shop.rules.remove(rule.id)


def test_every_list_has_reasons_that_name_no_shopper(shop):
    for name, answer in every_list(shop, "red-top-0", FAN).items():
        assert answer.results, name
        assert answer.personal == (name in ("best", "goes with", "varied"))
        assert not answer.degraded
        assert all(result.reasons for result in answer.results)
        said = " ".join(reason for result in answer.results for reason in result.reasons)
        assert "fan-" not in said and "buyer-" not in said


def test_similar_items_share_the_slot_and_audience_and_say_what_else(shop):
    results = shop.lists.similar("navy-bottom-0", k=100).results
    assert {result.slot for result in results} == {"bottom"}
    assert {result.id for result in results[:5]} == {f"navy-bottom-{n}" for n in range(1, 6)}
    assert results[0].reasons == ["the same kind of piece, also navy"]
    assert results[-1].reasons == ["the same kind of piece"]
    assert "mens" not in [result.id for result in results]
    assert not {*ids(shop.lists.similar("red-top-0", k=100))} & {*PRODUCTS}


def test_bought_together_counts_orders_and_never_rests_on_one_shopper(shop):
    assert ids(shop.lists.bought_together("red-top-0")) == ["red-shoes-0", "a/b", "red-top-5"]
    alone = shop.lists.bought_together("dress")
    assert not alone.results and "No two shoppers" in alone.notes[0]


def test_trending_is_what_sold_lately_and_new_in_what_was_listed_last(shop):
    assert ids(shop.lists.trending()) == ["red-top-0", "red-shoes-0", "a/b", "red-top-5"]
    newest = shop.lists.new_in(k=2).results
    assert [result.id for result in newest] == ["navy-bottom-5", "navy-bottom-4"]
    assert newest[0].reasons == ["added on 2025-03-06"]


def test_a_varied_group_spans_categories_and_both_of_a_users_tastes(shop):
    assert len({result.category for result in shop.lists.varied(FAN, k=4).results}) == 4
    liked = ["navy-top-0", "red-top-0", "red-top-1", "red-shoes-0", "red-bottom-0"]
    shop.events.record([Event("torn", "like", item, at=datetime(2025, 3, 1)) for item in liked])

    def colors(answer):
        return {item.split("-")[0] for item in ids(answer)}

    shoes = Filters(slot="shoes")
    assert colors(shop.recommend("torn", (), shoes, k=4)) == {"red"}
    assert colors(shop.lists.varied("torn", shoes, k=4)) == {"red", "navy"}


def test_next_items_follow_the_clicks_alone(shop):
    for color in ("red", "navy"):
        clicks = [f"{color}-top-4", f"{color}-bottom-1"]
        listed = ids(shop.lists.next_items(clicks, filters=Filters(slot="shoes"), k=3))
        assert all(item.startswith(color) for item in listed)
        assert not {*clicks} & {*ids(shop.lists.next_items(clicks, k=100))}
    assert ids(shop.lists.next_items([], FAN)) == ids(shop.recommend(FAN))


def test_an_unknown_item_attribute_or_category_is_named_by_every_list(shop):
    for name, make in list_makers(shop, "nope").items():
        if name in ("goes with", "similar", "together", "next"):
            with pytest.raises(NotFoundError, match="'nope'"):
                make(None)
    for make in list_makers(shop, "dress").values():
        for wrong in ({"attributes": ["color:nope"]}, {"category": "nope"}, {"exclude": ["nope"]}):
            with pytest.raises(NotFoundError, match="nope'"):
                make(None, Filters(**wrong))


def test_attributes_match_by_value_or_family_and_sizes_by_stock(shop):
    def tops(**filters):
        return {*ids(shop.recommend(None, (), Filters(slot="top", **filters), k=100))}

    navy = {f"navy-top-{n}" for n in range(6)}
    assert tops(attributes=["color:navy"]) == tops(attributes=["Color:Blues"]) == navy
    assert tops(attributes=["color:navy", "color:red"]) == tops(size=["S", "M"]) == tops()
    assert tops(attributes=["color:navy"], size="m") == {f"navy-top-{n}" for n in (1, 3, 5)}
    assert tops(size="XXL") == set()


def test_colors_of_one_product_do_not_crowd_a_list_unless_nothing_else_is_left(shop):
    def tees(k, **filters):
        listed = ids(shop.recommend(None, (), Filters(slot="top", **filters), k=k))
        return sum(item in PRODUCTS for item in listed), len(listed)

    assert tees(7) == (3, 7)
    assert tees(9) == (5, 9)
    assert tees(9, per_product=1) == (1, 5)
    assert tees(12, per_product=0) == (8, 12)


def test_a_product_in_one_color_goes_by_its_own_id_too(shop):
    assert ids(shop.recommend(None, ["gown"])) == ids(shop.recommend(None, ["dress"]))
    with pytest.raises(NotFoundError, match=r"is a product.*navy-top-0"):
        shop.recommend(None, ["tee"])


def test_the_printed_cypher_has_the_ids_that_the_graph_holds(shop, cli):
    user = "ann@example.org"
    shop.workspace.customers().save_key()
    printed = cli(shop, "explain", "gown", "--user", user, "--with", "gown", "--show-cypher").stdout
    assert f'{{user: "{shop.user_id(user)}", context: ["dress"], candidates: ["dress"]}}' in printed


def test_pins_come_first_in_their_order_and_a_buried_item_last(shop):
    first, *_, last = before = ids(shop.recommend(FAN, k=100))
    pinned = [last, "mens"] if last != "mens" else [last, "dress"]
    with ruled(shop, ("pin", pinned), ("bury", [first])):
        answer = shop.recommend(FAN, k=3)
        assert ids(answer) == [*pinned, before[1]]
        assert answer.results[0].reasons[0] == "picked by the shop"
        assert ids(shop.recommend(FAN, k=100))[-1] == first
        everyone = pd.concat(shop.recommend_for_all(k=3))
        assert everyone.id[everyone.user_id == FAN].tolist() == ids(answer)
    assert ids(shop.recommend(FAN, k=100)) == before


def test_a_boost_lifts_an_item_from_far_down_but_leaves_its_plain_score(shop):
    last = shop.recommend(FAN, k=100).results[-1]
    rule = shop.rules.add("boost", [last.id], weight=50, note="clearance")
    try:
        [best] = shop.recommend(FAN, k=1).results
        assert (best.id, best.score) == (last.id, pytest.approx(last.score + 50, abs=1e-3))
        assert shop.explain(last.id, FAN).terms["rules"] == 50
        assert shop.lists.scores([last.id], FAN).scores == pytest.approx([last.score], abs=1e-3)
        assert shop.rules.all() == [rule]
    finally:
        shop.rules.remove(rule.id)


def test_items_kept_apart_are_in_no_outfit_and_score_filters_nothing(shop):
    pair = ["red-top-0", "red-bottom-1"]
    together = {"given": pair, "filters": Filters(outfits=True)}
    assert ids(shop.recommend(**together)) == ["red-look-01"]
    with ruled(shop, ("never_together", pair), ("hide", ["dress"])):
        assert not shop.recommend(**together).results
        rows = pd.DataFrame({"context": pair[0], "candidate": [pair[1], "dress"]})
        assert shop.score(rows).score.notna().all()


@pytest.mark.parametrize(
    ("kind", "items", "options", "words"),
    [
        ("promote", ["dress"], {}, "pin, boost"),
        ("pin", ["dress", "nope"], {}, "'nope'"),
        ("pin", "dress", {}, "list of ids"),
        ("never_together", ["dress", "dress"], {}, "from 2"),
        ("pin", ["dress"], {"weight": 2}, "Only boost and bury"),
        ("boost", ["dress"], {"weight": float("nan")}, "above 0"),
        ("hide", ["dress"], {"note": "x" * 501}, "500"),
    ],
)
def test_a_rule_that_cannot_be_used_is_refused_whole(shop, kind, items, options, words):
    with pytest.raises((InputError, NotFoundError), match=words):
        shop.rules.add(kind, items, **options)
    assert shop.rules.all() == []


def some_items(least=0, most=8):
    return st.lists(st.sampled_from(list(ITEMS.index)), min_size=least, max_size=most, unique=True)


def maybe(*values):
    return st.sampled_from([None] * len(values) + [*values])


FILTERS = st.builds(
    Filters,
    slot=maybe("top", "shoes"),
    category=maybe("top"),
    audience=maybe("women"),
    min_price=maybe(20),
    max_price=maybe(50),
    exclude=some_items(),
    only=st.none() | some_items(10, 30),
    include_owned=st.booleans(),
    attributes=st.sampled_from([(), (), ["color:red"]]),
    size=maybe("M"),
    per_product=maybe(1, 3),
)
RULES = st.lists(st.tuples(st.sampled_from(RULE_KINDS), some_items(2)), max_size=4)


def passes(item, filters):
    facts = ITEMS.loc[item]
    return (
        filters.slot in (None, facts.slot)
        and filters.category in (None, facts.category.lower())
        and (not filters.audience or facts.audience in (filters.audience, ""))
        and (filters.min_price or 0) <= facts.price <= (filters.max_price or 100)
        and item not in filters.exclude
        and (filters.only is None or item in filters.only)
        and (filters.include_owned or item not in OWNED)
        and (not filters.attributes or facts.color == "red")
        and (not filters.size or SIZES_IN_STOCK.get(item, "M") == "M")
    )


@settings(max_examples=40)
@given(FILTERS, RULES, some_items(1, 1), st.integers(1, 15))
def test_no_list_breaks_a_filter_or_a_rule(shop, filters, rules, item, k):
    def under(kind):
        return [items for name, items in rules if name == kind]

    hidden = {one for items in under("hide") for one in items}
    apart = {one for items in under("never_together") if item[0] in items for one in items}
    passing = {one for one in ITEMS.index if passes(one, filters)} - hidden
    with ruled(shop, *rules):
        answers = every_list(shop, item[0], FAN, filters, k=k, reasons=False)
    for name, answer in answers.items():
        listed = ids(answer)
        assert len({*listed}) == len(listed) <= k
        assert {*listed} <= passing
        assert all(abs(result.score) < 1e4 for result in answer.results)
        tees = sum(PRODUCTS.get(one) == "tee" for one in listed)
        assert tees <= (filters.per_product or k)
        if name in ("goes with", "similar", "together", "next"):
            assert not {*listed} & {*apart, *item}
        if name in ("best", "varied"):
            products = Counter(PRODUCTS.get(one, one) for one in passing)
            room = sum(min(n, filters.per_product or n) for n in products.values())
            assert len(listed) == min(k, room)


def test_a_server_lists_from_memory_and_goes_on_without_neo4j(shop, monkeypatch):
    filters = Filters(attributes=["color:red"], size="S", include_owned=True)
    graph = shop.workspace.graph
    with shop.live.follow():
        assert shop.live.ready
        with shop.live.at_once():  # Any query would raise.
            before = shop.recommend(FAN, ["red-top-0"], filters, reasons=False)
        with monkeypatch.context() as patch:
            patch.setattr(Graph, "reconnect", lambda *_: None)
            graph.down = True
            answers = every_list(shop, "red-top-0", FAN, filters)
            outfits = shop.recommend(FAN, (), Filters(outfits=True))
            assert shop.explain("dress", FAN).degraded
    assert ids(answers["goes with"]) == ids(before)
    del answers["new in"]  # Nothing red is new.
    for answer in (*answers.values(), outfits):
        assert answer.degraded and answer.results
        assert all(result.reasons for result in answer.results)


def test_many_distinct_filters_leave_a_bounded_number_of_masks(shop):
    recommender = shop.live.recommender()
    for price in range(600):
        recommender.recommend(None, (), Filters(max_price=price), 1, False)
    assert len(recommender._pools) <= 64 and len(recommender.shelf._masks) <= 256


def test_rules_lists_and_sheets_on_the_command_line(shop, cli, tmp_path):
    def listed(*arguments):
        return json.loads(cli(shop, *arguments, "--json").stdout)

    rule = cli(shop, "rules", "add", "pin", "navy-top-5", "--note", "launch").stdout.strip()
    try:
        assert [(r["id"], r["items"]) for r in listed("rules", "list")] == [(rule, ["navy-top-5"])]
        asked = ["--list", "similar", "--with", "red-top-4", "--size", "M", "--per-product", 1]
        answer = listed("recommend", *asked, "--sheet", tmp_path / "sheet.png")
        expected = shop.lists.similar("red-top-4", None, Filters(size="M", per_product=1))
        assert [result["id"] for result in answer["results"]] == ids(expected)
        assert ids(expected)[0] == "navy-top-5"
        assert Image.open(tmp_path / "sheet.png").width > 300
    finally:
        cli(shop, "rules", "remove", rule)
    assert shop.rules.all() == []
    assert "exactly one" in cli(shop, "recommend", "--list", "similar", status=2).stderr
