"""Lists from a small trained shop, whose graph each test may change."""

import pandas as pd
import pytest

from graphrec import Filters, InputError, NotFoundError
from tests.small_shop import COLORS, ODD_IDS, tables


@pytest.fixture
def shop(trained_shop):
    return trained_shop


def ids(answer):
    return [result.id for result in answer.results]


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


@pytest.mark.parametrize("event", ["purchase", "dislike"])
def test_what_was_just_bought_or_disliked_leaves_the_list(shop, folder_of, event):
    [best] = ids(shop.recommend("red-fan-0", k=1))
    shop.import_files(folder_of(interactions=f"user_id,item_id,event\nred-fan-0,{best},{event}"))
    assert best not in ids(shop.recommend("red-fan-0", k=100))
    assert best in ids(shop.recommend("red-fan-0", (), Filters(include_owned=True), k=100))
    everyone = pd.concat(shop.recommend_for_all(k=100))
    assert best not in everyone.id[everyone.user_id == "red-fan-0"].tolist()


def test_hidden_sold_out_and_deleted_items_are_in_no_list(shop, folder_of):
    hidden, sold_out, deleted = ids(shop.recommend(k=3))
    files = {
        "items": f"item_id,available\n{hidden},no",
        "variants": f"item_id,sku,stock\n{sold_out},s,0",
    }
    shop.import_files(folder_of(**files))
    assert deleted in ids(shop.recommend())
    shop.workspace.graph.write_text(f"MATCH (item:Item {{id: '{deleted}'}}) DETACH DELETE item")
    gone = {hidden, sold_out, deleted}
    assert not gone & {*ids(shop.recommend(k=100))}
    outfits = shop.recommend("red-fan-0", (), Filters(outfits=True), k=100).results
    assert outfits and not gone & {item for outfit in outfits for item in outfit.items}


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


def test_outfits_hold_the_given_item_and_leave_out_those_the_user_knows(shop, folder_of):
    def outfits(*given, **filters):
        return shop.recommend("red-fan-0", given, Filters(outfits=True, **filters), k=5).results

    best = outfits()[0]
    assert best.id.startswith("red-look")
    assert best.price == sum(10 * int(item[-1]) + 10 for item in best.items)
    assert all("navy-top-2" in outfit.items for outfit in outfits("navy-top-2"))
    assert all(outfit.price <= 60 for outfit in outfits(max_price=60))
    shop.import_files(folder_of(interactions=f"user_id,outfit_id\nred-fan-0,{best.id}"))
    assert best.id not in [outfit.id for outfit in outfits()]


def test_odd_ids_stay_themselves(shop, cli, tmp_path):
    assert {*ids(shop.recommend(None, (), Filters(slot="accessory")))} == {*ODD_IDS}
    rows = pd.DataFrame({"Note": "kept", "context": "navy-top-0", "candidate": ODD_IDS})
    rows.to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "out.csv").write_text(cli(shop, "score", tmp_path / "rows.csv").stdout)
    scored = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert scored.drop(columns="score").equals(rows)


def test_scores_stay_with_their_ids_when_the_catalogue_changes(shop, folder_of):
    rows = pd.DataFrame(
        {
            "user_id": ["red-fan-1", ""],
            "context": "red-top-0|red-shoes-1",
            "candidate": "red-bottom-1",
        }
    )
    before = shop.score(rows).score.tolist()
    shop.import_files(folder_of(items="item_id,title,slot\n000,new skirt,bottom"))
    assert shop.score(rows).score.tolist() == before
    assert "000" in ids(shop.recommend(None, ["red-top-0"], Filters(slot="bottom"), k=100))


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
    assert "one_piece" in cli(shop, "recommend", "--slot", "hat", status=1).stderr


def test_all_users_gives_each_users_own_list_as_csv(shop, cli):
    lines = cli(shop, "recommend", "--all-users", "-k", 2).stdout.splitlines()
    assert lines[0] == "user_id,rank,id,score"
    assert len(lines) == 1 + 24 * 2
    assert [line.split(",")[2] for line in lines[1:3]] == ids(shop.recommend("navy-fan-0", k=2))


def test_a_product_in_one_color_goes_by_its_own_id_too(shop, folder_of):
    items = "item_id,product_id\nred-top-0,tee\nred-top-1,polo\nnavy-top-1,polo"
    shop.import_files(folder_of(items=items))
    assert ids(shop.recommend(None, ["tee"])) == ids(shop.recommend(None, ["red-top-0"]))
    with pytest.raises(NotFoundError, match="navy-top-1, red-top-1"):
        shop.recommend(None, ["polo"])
