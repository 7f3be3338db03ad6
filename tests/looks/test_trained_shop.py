"""Looks in a shop with outfits and shoppers: two camps, navy and red."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from graphrec import Filters, InputError, NotFoundError
from graphrec.errors import UnreachableError
from graphrec.looks.facade import Looks
from graphrec.looks.scoring import Pool, Scoring
from graphrec.writes.events import Event

NAVY = ["navy-top-0", "navy-bottom-1", "navy-shoes-1"]


@pytest.fixture(scope="module")
def shop(new_trained_shop):
    return new_trained_shop()


def ids(answer):
    return [[item.id for item in look.items] for look in answer.results]


def camps(answer):
    return {item.partition("-")[0] for look in ids(answer) for item in look} & {"navy", "red"}


def test_looks_follow_the_shops_own_in_shape_and_style(shop):
    answer = shop.looks.compose(given=["red-top-0"], k=3)
    assert (answer.learned, answer.notes, camps(answer)) == (True, [], {"red"})
    for look in answer.results:
        assert [item.slot for item in look.items] == ["top", "bottom", "shoes"]
        assert look.price == sum(item.price for item in look.items)
        assert look.reasons[0].startswith("this shop's looks pair red top with red ")
    assert len({item for look in ids(answer) for item in look}) == 7


def test_users_with_opposite_histories_get_their_own_looks_without_what_they_bought(shop):
    for camp in ("navy", "red"):
        answer = shop.looks.compose(f"{camp}-fan-0", k=1)
        assert (answer.personal, camps(answer)) == (True, {camp})
        assert not any(item.endswith(("-0", "-1")) for look in ids(answer) for item in look)


def test_an_unknown_user_gets_looks_that_are_not_personal(shop):
    answer = shop.looks.compose("nobody")
    assert (len(answer.results), answer.personal) == (5, False)
    assert "not personal" in answer.notes[0]


def test_a_click_counts_at_once(shop):
    shop.events.record([Event("newcomer", "like", f"red-top-{n}") for n in range(3)])
    answer = shop.looks.compose("newcomer", k=1)
    assert (answer.personal, camps(answer)) == (True, {"red"})
    disliked = ids(answer)[0][1]
    shop.events.record([Event("newcomer", "dislike", disliked)])
    assert all(disliked not in look for look in ids(shop.looks.compose("newcomer", k=20)))


def test_a_wardrobe_look_has_at_most_one_piece_to_buy(shop):
    shop.events.record([Event("owner", "purchase", item) for item in NAVY[:2]])
    answer = shop.looks.compose("owner", wardrobe=True, budget=30, k=3)
    assert len(answer.results) == 3
    for look in answer.results:
        assert [item.id for item in look.items] == [*NAVY[:2], *look.to_buy]
        assert look.price == look.items[2].price <= 30
        assert look.reasons[0] == "you own 2 of its 3 pieces"
    [free] = shop.looks.compose("owner", wardrobe=True, budget=0).results
    assert (free.to_buy, free.price) == ([], 0)
    assert "wardrobe is empty" in shop.looks.compose("nobody", wardrobe=True).notes[-1]


def test_a_swap_changes_one_piece_within_the_budget(shop):
    answer = shop.looks.swap(NAVY, NAVY[1], budget=70, k=3)
    assert {look[1] for look in ids(answer)} == {f"navy-bottom-{n}" for n in (0, 2, 3)}
    assert all(look[::2] == NAVY[::2] for look in ids(answer))
    assert "No other piece" in shop.looks.swap(NAVY, NAVY[1], budget=31).notes[-1]


def test_the_piece_from_the_other_camp_is_the_weakest(shop):
    mixed, pure = shop.looks.judge([*NAVY[:2], "red-shoes-1"]), shop.looks.judge(NAVY)
    assert mixed.weakest == "red-shoes-1"
    assert mixed.score < pure.score
    assert shop.looks.judge(NAVY[::-1]).score == pytest.approx(pure.score)


def test_a_models_set_term_counts_in_a_looks_score(shop):
    rack = shop.looks.rack()
    model, numbers, places = (
        rack.recommender.model,
        rack.recommender.numbers,
        rack.shelf.places(NAVY),
    )
    ones = np.ones((len(model.factors.items), 1), np.float32)

    def score(values):
        factors = replace(model.factors, set_attention=ones, set_values=values)
        scoring = Scoring(replace(model, factors=factors), numbers, rack.stylist)
        return Pool(scoring, places, np.zeros(3)).scores(np.arange(3)[None])

    assert score(-ones) < score(0 * ones) < score(ones)


def test_boosts_and_burials_steer_looks(shop):
    def best_shoes():
        return ids(shop.looks.compose(given=NAVY[:2], k=1))[0][2]

    usual = best_shoes()
    buried = shop.rules.add("bury", [usual])
    assert best_shoes() != usual
    boosted = shop.rules.add("boost", ["red-shoes-5"], weight=50)
    assert best_shoes() == "red-shoes-5"
    for rule in (buried, boosted):
        shop.rules.remove(rule.id)
    assert best_shoes() == usual


def test_a_hidden_item_leaves_looks_at_once(shop):
    shoes = ids(shop.looks.compose(given=NAVY[:2], k=1))[0][2]
    shop.catalog.hide(shoes)
    after = ids(shop.looks.compose(given=NAVY[:2], k=20))
    shop.catalog.hide(shoes, False)
    assert after
    assert all(shoes not in look for look in after)


def test_a_hidden_item_is_shown_neither_to_its_owner_nor_to_one_who_names_it(shop):
    top, bottom = NAVY[:2]
    shop.events.record([Event("keeper", "purchase", item) for item in (top, bottom)])
    shop.catalog.hide(top)
    try:
        for ask in (
            lambda: shop.looks.compose(given=[top]),
            lambda: shop.looks.judge([top, bottom]),
            lambda: shop.looks.swap([top, bottom], bottom),
        ):
            with pytest.raises(NotFoundError, match="Not in the shop"):
                ask()
        for answer in shop.looks.compose("keeper", wardrobe=True), shop.looks.swap(NAVY, top):
            assert ids(answer) and all(top not in look for look in ids(answer))
    finally:
        shop.catalog.hide(top, False)


@pytest.mark.parametrize("odd", ["007", "NA", 'a"b', "x' OR 1=1 //"])
def test_odd_ids_stay_themselves(shop, odd):
    assert odd in ids(shop.looks.compose(given=[odd], k=1))[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must be"),
        ({"budget": -1}, "budget must be"),
        ({"budget": float("nan")}, "budget must be"),
        ({"wardrobe": True}, "need a user"),
        ({"given": "dress"}, "list of ids"),
        ({"given": ["dress"] * 13}, "at most 12"),
        ({"given": ["dress", "red-top-0"]}, "same place"),
        ({"filters": Filters(outfits=True)}, "use recommend"),
    ],
)
def test_a_mistaken_request_is_refused(shop, options, message):
    with pytest.raises(InputError, match=message):
        shop.looks.compose(**options)


def test_an_unknown_item_is_named(shop):
    with pytest.raises(NotFoundError, match="'gone'"):
        shop.looks.judge(["dress", "gone"])
    with pytest.raises(InputError, match="'dress' is not in the look"):
        shop.looks.swap(NAVY, "dress")


def test_a_change_of_stock_keeps_what_was_worked_out(shop):
    before = shop.looks.rack()
    shop.catalog.hide("dress")
    after = shop.looks.rack()
    shop.catalog.hide("dress", False)
    assert after.shelf is not before.shelf
    assert after.scoring is before.scoring


def test_looks_are_still_made_and_explained_if_the_database_goes_away(shop, monkeypatch):
    graph, looks = shop.workspace.graph, Looks(shop.workspace, shop.live)

    def read(name, _read=graph.read, **parameters):
        if name.startswith("looks/"):
            raise UnreachableError("Neo4j cannot be reached.")
        return _read(name, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(graph, "read", read)
        [look] = looks.compose(given=NAVY[:1], k=1).results
    assert look.reasons
    assert [item.slot for item in look.items] == ["top", "bottom", "shoes", "accessory"]
    assert "this shop's looks pair" in looks.compose(given=NAVY[:1], k=1).results[0].reasons[0]
    assert looks.rack().is_whole


def test_the_command_prints_json_and_draws_a_sheet(shop, cli, tmp_path):
    options = ("--with", NAVY[0], "--budget", 60, "-k", 2, "--sheet", tmp_path / "looks.png")
    looks = json.loads(cli(shop, "look", *options, "--json").stdout)["results"]
    assert len(looks) == 2
    for look in looks:
        assert {"score", "reasons"} <= set(look)
        assert [item["slot"] for item in look["items"]] == ["top", "bottom", "shoes"]
        assert sum(item["price"] for item in look["items"]) <= 60
    assert Image.open(tmp_path / "looks.png").format == "PNG"


def test_the_command_judges_a_look(shop, cli):
    printed = cli(shop, "look", "--judge", *(f"--with={i}" for i in [*NAVY[:2], "red-shoes-1"]))
    assert "red-shoes-1    weakest" in printed.stdout
