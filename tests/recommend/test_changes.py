"""The next list after something has changed. Each test has a shop of its own."""

import pandas as pd
import pytest

from graphrec import Filters, NotFoundError
from graphrec.writes.events import Event
from tests.shelves import every_list, ids
from tests.small_shop import COLORS, tables

IN_CAMPS = Filters(only=[item for item in tables()["items"].item_id if item.startswith(COLORS)])


@pytest.fixture
def shop(trained_shop):
    return trained_shop


def test_what_was_just_bought_or_disliked_leaves_every_list(shop, folder_of):
    bought, disliked = ids(shop.recommend("red-fan-0", k=2))
    shop.import_files(folder_of(interactions=f"user_id,item_id\nred-fan-0,{bought}"))
    shop.events.record([Event("red-fan-0", "dislike", disliked)])
    for answer in every_list(shop, "red-top-0", "red-fan-0", k=100).values():
        assert not {bought, disliked} & {*ids(answer)}
    assert {bought, disliked} < {
        *ids(shop.recommend("red-fan-0", (), Filters(include_owned=True), k=100))
    }
    everyone = pd.concat(shop.recommend_for_all(k=100))
    assert not {bought, disliked} & {*everyone.id[everyone.user_id == "red-fan-0"]}


def test_hidden_sold_out_and_deleted_items_are_in_no_list(shop, folder_of):
    sold_out, hidden, deleted, ruled_out = gone = [f"red-shoes-{n}" for n in range(4)]
    shop.import_files(folder_of(variants=f"item_id,sku,stock\n{sold_out},s,1"))
    assert {*gone} < {*ids(shop.recommend(k=100))}
    shop.rules.add("pin", gone)
    shop.catalog.set_stock([{"item_id": sold_out, "sku": "s", "stock": 0}])
    shop.catalog.hide(hidden)
    shop.catalog.remove_item(deleted)
    shop.rules.add("hide", [ruled_out])
    for answer in every_list(shop, "red-shoes-5", k=100).values():
        assert not {*gone} & {*ids(answer)}
    outfits = shop.recommend("red-fan-0", (), Filters(outfits=True), k=100).results
    assert outfits and not {*gone} & {item for outfit in outfits for item in outfit.items}
    with pytest.raises(NotFoundError, match=deleted):
        shop.lists.similar(deleted)


def test_a_new_user_is_personal_from_their_first_click_and_a_dislike_counts_at_once(shop):
    for color in COLORS:
        assert not shop.recommend(f"new-{color}").personal
        shop.events.record([Event(f"new-{color}", "view", f"{color}-top-0")])
        answer = shop.recommend(f"new-{color}", (), IN_CAMPS, k=3)
        assert answer.personal
        assert all(item.startswith(color) for item in ids(answer))

    def leaning():
        red, navy = shop.lists.scores(["red-shoes-1", "navy-shoes-1"], "red-fan-0").scores
        return red - navy

    at_first = leaning()
    shop.events.record([Event("red-fan-0", "like", "navy-top-1")])
    after_a_like = leaning()
    shop.events.record([Event("red-fan-0", "dislike", "red-top-4")])
    assert at_first > after_a_like > leaning()


def test_a_private_or_hidden_look_is_in_no_list_or_reason_and_a_liked_one_not_in_the_users(shop):
    def listed(user):
        return ids(shop.recommend(user, (), Filters(outfits=True), k=100))

    def reasons():
        return [reason.name for reason in shop.explain("a/b", "red-fan-0", ["dress"]).reasons]

    best = listed("red-fan-0")[0]
    shop.events.record([Event("red-fan-0", "like", outfit=best)])
    assert best not in listed("red-fan-0")
    assert best in listed("red-fan-1")

    shop.catalog.put_outfit("mine", ["dress", "a/b"], "ann", source="shopper")
    assert "mine" not in listed("red-fan-0") and "worn_together" not in reasons()
    shop.catalog.approve_outfit("mine")
    assert "mine" in listed("red-fan-0") and "worn_together" in reasons()
    shop.catalog.hide_outfit("mine")
    assert "mine" not in listed("red-fan-0") and "worn_together" not in reasons()


def test_a_new_item_is_scored_by_its_content_and_the_others_keep_their_scores(shop, folder_of):
    def scores(*items):
        return shop.lists.scores(items, "red-fan-1", ["red-top-0", "red-shoes-1"]).scores

    before = scores("red-bottom-1")
    rows = "".join(f"0{color},{color} bottom,Bottom,bottom,{color}\n" for color in COLORS)
    shop.import_files(folder_of(items=f"item_id,title,category,slot,color\n{rows}"))
    assert scores("red-bottom-1") == pytest.approx(before)
    assert scores("0red") > scores("0navy")
    assert "0red" in ids(shop.recommend(None, ["red-top-0"], Filters(slot="bottom"), k=100))


def test_a_change_makes_a_new_recommender_and_leaves_the_old_one_as_it_was(shop):
    def cheap_reds(recommender):
        filters = Filters(slot="top", max_price=10, attributes=["color:red"])
        return ids(recommender.recommend(None, (), filters, 10, False))

    old = shop.live.recommender()
    assert cheap_reds(old) == ["red-top-0"]
    shop.catalog.put_items([{"item_id": "red-top-5", "price": 9}])
    shop.catalog.correct("red-top-0", attributes={"color": "green"})
    assert cheap_reds(shop.live.recommender()) == ["red-top-5"]
    assert cheap_reds(old) == ["red-top-0"]
