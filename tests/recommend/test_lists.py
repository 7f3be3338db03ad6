"""Lists, scores and explanations from a small trained shop, which no test changes."""

import pandas as pd
import pytest

from graphrec import Filters, InputError, NotFoundError
from tests.shelves import ids
from tests.small_shop import COLORS, ODD_IDS, tables


@pytest.fixture(scope="module")
def shop(new_trained_shop):
    shop = new_trained_shop()
    shop.enrich(offline=True)  # Only the run's first such shop has been enriched, by its training.
    return shop


def test_bottoms_for_a_top_are_of_its_camp_and_each_has_a_reason(shop):
    answer = shop.recommend(None, ["red-top-0"], Filters(slot="bottom"), k=4)
    assert all(item.startswith("red-bottom") for item in ids(answer))
    assert all(result.reasons and all(result.reasons) for result in answer.results)
    assert not answer.personal


def test_opposite_users_get_different_lists(shop):
    in_camps = [item for item in tables()["items"].item_id if item.startswith(COLORS)]
    for color in COLORS:
        answer = shop.recommend(f"{color}-fan-0", (), Filters(only=in_camps), k=3)
        assert answer.personal
        assert all(item.startswith(color) for item in ids(answer))


def test_an_unknown_user_gets_a_list_that_says_it_is_not_personal(shop):
    answer = shop.recommend("stranger")
    assert ids(answer) == ids(shop.recommend())
    assert len(answer.results) == 10
    assert not answer.personal
    assert "not personal" in answer.notes[0]


def test_filters_apply_before_the_cut_and_nothing_pads_the_list(shop):
    def listed(k=100, **filters):
        return ids(shop.recommend("navy-fan-0", (), Filters(include_owned=True, **filters), k=k))

    assert listed(exclude=listed()[:2]) == listed()[2:]
    assert {*listed(only=["red-top-1", "mens"])} == {"red-top-1", "mens"}
    assert len(listed(k=9, category="belts")) == 9
    assert {*listed(slot="shoes", min_price=60)} == {"navy-shoes-5", "red-shoes-5"}
    assert {*listed(audience="men")} == {"mens", *ODD_IDS}
    assert listed(max_price=1) == []


def test_what_goes_with_an_item_can_be_worn_with_it(shop):
    answer = shop.recommend(None, ["navy-top-0"], k=100)
    assert {result.slot for result in answer.results} == {"bottom", "shoes", "accessory"}
    assert "mens" not in ids(answer)


def test_outfits_hold_the_given_item_and_pass_the_filters(shop):
    def outfits(*given, **filters):
        return shop.recommend("red-fan-0", given, Filters(outfits=True, **filters), k=5).results

    best = outfits()[0]
    assert best.id.startswith("red-look")
    assert best.price == sum(10 * int(item[-1]) + 10 for item in best.items)
    assert all("navy-top-2" in outfit.items for outfit in outfits("navy-top-2"))
    assert all(outfit.price <= 60 for outfit in outfits(max_price=60))
    assert all(outfit.id.startswith("navy") for outfit in outfits(attributes=["color:navy"]))


def test_odd_ids_stay_themselves(shop, cli, tmp_path):
    assert {*ids(shop.recommend(None, (), Filters(slot="accessory")))} == {*ODD_IDS}
    rows = pd.DataFrame({"Note": "kept", "context": "navy-top-0", "candidate": ODD_IDS})
    rows.to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "out.csv").write_text(cli(shop, "score", tmp_path / "rows.csv").stdout)
    scored = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert scored.drop(columns="score").equals(rows)


def test_a_list_its_explanation_and_score_agree(shop):
    [best] = shop.recommend("red-fan-0", ["red-top-3"], k=1).results
    explanation = shop.explain(best.id, "red-fan-0", ["red-top-3"])
    row = pd.DataFrame({"user_id": ["red-fan-0"], "context": "red-top-3", "candidate": best.id})
    assert explanation.score == pytest.approx(best.score, abs=1e-4)
    assert shop.score(row).score[0] == pytest.approx(best.score, abs=1e-4)
    assert [reason.text for reason in explanation.reasons][:3] == best.reasons


def test_mistakes_are_named(shop, cli):
    with pytest.raises(NotFoundError, match="'nope'"):
        shop.score(pd.DataFrame({"candidate": ["dress", "nope"]}))
    with pytest.raises(InputError, match="k must be"):
        shop.recommend(k=0)
    with pytest.raises(InputError, match="list of ids"):
        shop.recommend(None, "dress")
    with pytest.raises(NotFoundError, match="no model 9"):
        shop.recommend(model=9)
    assert "'nope'" in cli(shop, "recommend", "--with", "nope", status=1).stderr


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"slot": "hat"}, "one_piece"),
        ({"attributes": ["navy"]}, "color:navy"),
        ({"attributes": "color:navy"}, "as a list"),
        ({"size": list(map(str, range(51)))}, "at most 50"),
        ({"size": 38}, "as text"),
        ({"size": ["M", 38]}, "as text"),
        ({"max_price": float("nan")}, "a number"),
        ({"per_product": -1}, "0 for none"),
    ],
)
def test_a_filter_that_cannot_be_used_says_what_can(filters, words):
    with pytest.raises(InputError, match=words):
        Filters(**filters)


def test_scores_of_one_user_and_context_are_those_of_a_file(shop):
    items = ["red-bottom-1", "a/b", "red-bottom-1"]
    for user in ("red-fan-0", None):
        rows = pd.DataFrame({"user_id": user or "", "context": "red-top-3", "candidate": items})
        answer = shop.lists.scores(items, user, ["red-top-3"])
        assert answer.scores == pytest.approx(shop.score(rows).score.tolist(), abs=1e-4)
        assert answer.personal == bool(user)


def test_all_users_gives_each_users_own_list_as_csv(shop, cli):
    lines = cli(shop, "recommend", "--all-users", "-k", 2).stdout.splitlines()
    assert lines[0] == "user_id,rank,id,score"
    assert len(lines) == 1 + 24 * 2
    assert [line.split(",")[2] for line in lines[1:3]] == ids(shop.recommend("navy-fan-0", k=2))


def test_without_dates_trending_and_new_in_say_what_they_lack(shop):
    trending, new_in = shop.lists.trending(k=100), shop.lists.new_in()
    assert "most chosen of all time" in trending.notes[0]
    assert "red-top-0" in ids(trending) and "dress" not in ids(trending)
    assert not new_in.results and "listed_at" in new_in.notes[0]


def test_an_outfit_in_two_currencies_passes_no_price_filter(trained_shop):
    def listed():
        filters = Filters(outfits=True, max_price=10**6)
        return trained_shop.recommend(filters=filters, k=1000, reasons=False).results

    a, b, *_ = (first := listed()[0]).items
    trained_shop.catalog.put_items([{"id": a, "currency": "JPY"}, {"id": b, "currency": "EUR"}])
    assert listed() and first.id not in [outfit.id for outfit in listed()]
