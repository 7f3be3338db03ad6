"""Lists and looks in shops that lack most things, or that have changed since their training."""

import math

import pandas as pd
import pytest

from graphrec import Filters
from graphrec.writes.events import Event
from tests.graphs import QUICK
from tests.shelves import every_list, ids
from tests.small_shop import COLORS, tables

OUTFITS = Filters(outfits=True)


def test_a_shop_of_one_item_and_then_of_none_has_lists(shop, folder_of):
    shop.import_files(folder_of(items="item_id,title,slot\ntee,Tee,top"))
    shop.train(settings=QUICK)
    shop.events.record([Event("ann", "view", "tee")])
    for user in (None, "ann"):
        listed = {name: ids(answer) for name, answer in every_list(shop, "tee", user).items()}
        assert {name for name, found in listed.items() if found} == {"best", "varied"}
        assert not shop.recommend(user, (), OUTFITS).results
        assert "no bottom" in shop.looks.compose(user).notes[-1]
    assert "Too little has been chosen" in shop.lists.trending().notes[0]
    assert "no prices" in shop.looks.compose(budget=50).notes[-1]

    shop.catalog.remove_item("tee")
    shop.live.recommender().warm()
    lists = shop.lists
    for make in (shop.recommend, lists.varied, lists.trending, lists.new_in, shop.looks.compose):
        assert not make("ann").results
    assert pd.concat(shop.recommend_for_all()).empty


@pytest.mark.parametrize("bottoms", [[], ["men"]])
def test_tops_that_have_no_bottom_do_not_crowd_out_dresses(shop, folder_of, bottoms):
    tops = [f"top{n}" for n in range(20)]
    rows = [f"{top},Top,top,women" for top in tops]
    rows += [f"dress{n},Dress,one_piece,women" for n in range(3)]
    rows += [f"trousers,Trousers,bottom,{audience}" for audience in bottoms]
    shop.import_files(folder_of(items="\n".join(["item_id,title,slot,audience", *rows])))
    shop.train(settings=QUICK)
    shop.rules.add("boost", tops, weight=5)
    assert len(shop.looks.compose(k=3).results) == 3


def test_no_item_is_paired_with_its_other_colors(shop, folder_of):
    rows = [f"belt-{color},belt,Belt,accessory,{color}" for color in COLORS]
    rows += ["hat,hat,Hat,accessory,navy"]
    shop.import_files(folder_of(items="\n".join(["item_id,product_id,title,slot,color", *rows])))
    shop.train(settings=QUICK)
    query = "MATCH (:Item {id: 'belt-navy'})-[:GOES_WITH]->(other) RETURN other.id AS id"
    assert shop.workspace.graph.read_text(query) == [{"id": "hat"}]


def test_new_items_outfits_and_users_are_listed_where_outfits_are_learned(shop, folder_of):
    fans = [(f"{color}-fan-{n}", color, n % 5 + 1) for color in COLORS for n in range(12)]
    likes = "".join(f"{fan},{c}-look-0{n}\n{fan},{c}-look-{n}0\n" for fan, c, n in fans)
    shop.import_files(folder_of(**{name: t.to_csv(index=False) for name, t in tables().items()}))
    shop.import_files(folder_of(interactions=f"user_id,outfit_id\n{likes}"))
    shop.train(settings=QUICK | {"epochs": 8})
    assert shop.live.recommender().model.outfit_ids

    shop.import_files(
        folder_of(
            items="item_id,title,category,slot,color\nnew,red top,Top,top,crimson",
            outfits="outfit_id,item_id\nnew-look,new\nnew-look,red-bottom-3",
        )
    )
    shop.events.record([Event("ann", "like", "new"), Event("bo", "like", outfit="red-look-12")])
    for user in ("ann", "bo", "red-fan-0"):
        for answer in every_list(shop, "new", user, k=100).values():
            assert all(math.isfinite(result.score) for result in answer.results)
        assert "new" in ids(shop.recommend(user, k=100))
        assert ids(shop.recommend(user, ["new"], OUTFITS)) == ["new-look"]
        outfits = shop.recommend(user, (), OUTFITS, k=3)
        assert outfits.personal and ids(outfits)[0].startswith(("red", "new"))
        assert len(shop.looks.compose(user, ["new"], k=2).results) == 2
    assert ids(shop.lists.similar("new"))[0].startswith("red-top")
