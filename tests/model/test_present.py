"""Users and items that are new since the training, and visits."""

import copy

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.loaders.subgraph import keep_only
from graphrec.model import sketch
from graphrec.model.activity import Activity
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import marks, rank, rank_next
from graphrec.train.examples import build_visits
from graphrec.train.newcomers import find_newcomers
from tests.graphs import make_graph, styled_graph, trained

ITEMS, STYLES = 120, 4
EVERY_ITEM, NO_CONTEXT = np.arange(ITEMS), np.array([[NOBODY]])
NOTHING_BARRED = marks([EVERY_ITEM[:0]], ITEMS)


def style(items):
    return np.asarray(items) // 2 % STYLES


def names(items):
    return [f"item{item}" for item in items]


@pytest.fixture(scope="module")
def data():
    return styled_graph(items=ITEMS)


@pytest.fixture(scope="module")
def model(data):
    return trained(data, epochs=8)


def list_for(model, user, activity, k=10):
    view = model.knowing([user], [activity])
    return rank(view, view.user_numbers([user]), NO_CONTEXT, EVERY_ITEM, NOTHING_BARRED, k)


@pytest.mark.parametrize("clicked", [0, 2, 5, 7])
def test_one_click_gives_a_new_user_a_list_in_its_style(model, clicked):
    [listed] = list_for(model, "new", Activity(viewed=names([clicked]))).places
    assert (style(listed) == style(clicked)).mean() >= 0.8


def test_a_dislike_pushes_its_style_down_at_once(model):
    mixed = Activity(liked=names([0, 2]))
    before, after = (
        np.flatnonzero(style(list_for(model, "new", activity, ITEMS).places[0]) == 0).mean()
        for activity in (mixed, mixed._replace(disliked=names([8, 16])))
    )
    assert after > before + 10  # The mean place of that style's items.


def test_what_the_model_has_learned_is_no_news(model):
    chosen = model.history[[0]].indices
    outfits, items = chosen[chosen >= ITEMS], chosen[chosen < ITEMS]
    assert len(outfits) > 0
    learned = Activity(liked=names(model.pieces[outfits].indices), viewed=names(items))
    assert model.knowing(["user0"], [learned]) is model


@pytest.mark.parametrize("activity", [None, Activity(returned=True)])
def test_an_erased_user_is_unknown(model, activity):
    assert model.knowing(["user0"], [activity]).user_numbers(["user0"]) == NOBODY


some_items = st.lists(st.integers(0, ITEMS + 3), max_size=4, unique=True).map(names)
askers = st.dictionaries(
    st.sampled_from(["user0", "user1", "new", "newer", None]),
    st.none() | st.builds(Activity, some_items, some_items, some_items, some_items),
    min_size=1,
)


@settings(max_examples=30)
@given(askers)
def test_users_asked_together_get_what_each_gets_alone(model, asked):
    view = model.knowing(list(asked), list(asked.values()))
    for user, activity in asked.items():
        together = view.list_scores(view.user_numbers([user]), NO_CONTEXT, EVERY_ITEM)
        alone = model.knowing([user], [activity])
        expected = alone.list_scores(alone.user_numbers([user]), NO_CONTEXT, EVERY_ITEM)
        assert np.allclose(together, expected, atol=1e-3)


@pytest.mark.parametrize("visit_model", [False, True])
def test_a_visit_goes_on_in_the_style_of_its_newest_clicks(data, visit_model, tmp_path):
    trained(data, epochs=8, visit_model=visit_model).save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    assert bool(model.visits) == visit_model
    clicks = np.array([[*range(0, 96, 8), *range(2, 64, 8), NOBODY]])
    [listed] = rank_next(model, clicks, EVERY_ITEM, NOTHING_BARRED, 10).places
    assert (style(listed) == 1).mean() >= 0.6


def test_a_click_is_learned_from_the_earlier_ones_of_its_day():
    days = {2: 0.1, 0: 0.2, 1: 0.3, 3: 1.5}
    events = [(0, "viewed", "item", item, day) for item, day in days.items()]
    visits = build_visits(make_graph(["top"] * 4, events=events, users=1), 0)
    assert visits.target.tolist() == [0, 1]
    assert visits.context.tolist() == [[2, NOBODY], [0, 2]]


@pytest.fixture(scope="module")
def without_newest(data):
    return keep_only(data, {"item": torch.arange(ITEMS) < ITEMS - 8})


@pytest.mark.parametrize("preset", ["default", "grcn"])
def test_a_new_item_goes_with_its_style(data, without_newest, preset):
    model = trained(without_newest, preset, epochs=8)
    model = find_newcomers(model, data).added_to(model)
    tops, new = np.arange(0, ITEMS - 8, 2), np.arange(ITEMS - 7, ITEMS, 2)
    numbers = model.item_numbers(names(new))
    likeness = model.factors.items[tops] @ model.factors.items[numbers].T
    by_style = likeness.reshape(-1, STYLES, len(new)).mean(0)
    assert (by_style.argmax(0) == style(new)).sum() >= STYLES - 1  # Their content is noisy.
    assert model.factors.slots[numbers].tolist() == data["item"].slot[new].tolist()


def test_a_new_item_gets_what_training_gives_its_twin_and_changes_no_other(data, model):
    today = copy.copy(data)
    today["item"].id = ["twin", *data["item"].id[1:]]
    extended = find_newcomers(model, today).added_to(model)
    [twin] = extended.item_numbers(["twin"])
    content = slice(model.card.blocks["attribute"].stop)
    assert np.allclose(extended.factors.items[twin, content], model.factors.items[0, content], 1e-3)
    same = (list_for(m, "new", Activity(bought=names([3]))).scores for m in (model, extended))
    assert np.allclose(*same)


def test_features_of_another_encoder_are_not_fed_to_the_towers(data, without_newest):
    model, today = trained(without_newest, epochs=8), copy.copy(data)
    today["item"].photo = today["item"].text = -data["item"].photo
    rows = find_newcomers(model, today).rows["items"]
    nearest = (rows @ model.factors.items[: 2 * STYLES].T).argmax(1)
    assert style(nearest).tolist() == style(np.arange(ITEMS - 8, ITEMS)).tolist()


def test_a_sketch_finds_nearly_the_exact_shortlist(model, monkeypatch):
    monkeypatch.setattr(sketch, "WIDTH", 8)
    monkeypatch.setattr(sketch, "_LARGE", 0)
    sketched = copy.copy(model)
    vars(sketched).pop("_tables", None)
    vars(sketched)["sketch"] = sketch.Sketch.fitted(model.factors, model.uses)
    asked = np.arange(8), NO_CONTEXT.repeat(8, 0), EVERY_ITEM, "for_user"
    rough, exact = sketched.rough_scores(*asked), model.list_scores(*asked)
    assert not np.allclose(rough, exact)
    assert np.corrcoef(rough.ravel(), exact.ravel())[0, 1] > 0.95
