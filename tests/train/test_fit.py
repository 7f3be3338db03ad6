import numpy as np
import pytest

from graphrec.errors import InputError, ModelError
from graphrec.model.config import PRESETS, make_config
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import final_scores
from graphrec.train.examples import build_examples
from graphrec.train.gathering import gather_evidence
from tests.graphs import make_graph, styled_graph, trained


def all_scores(model):
    """Of every item, for some users with and without a given item, and for nobody."""
    users = np.array([0, 0, NOBODY, NOBODY]) if model.user_ids else np.full(4, NOBODY)
    items = np.tile(np.arange(len(model.item_ids)), (4, 1))
    context = np.array([[0], [NOBODY], [0], [0]])
    return final_scores(model, users, context, items, np.array([False, False, False, True]))


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_learns_who_wears_what(preset):
    model = trained(styled_graph(), preset, epochs=8, id_learning_rate=0.02)
    assert model.card.validation["for_user"]["auc"] > 0.75
    assert model.card.validation["for_user"]["popularity_auc"] < 0.6


def test_random_labels_give_chance():
    model = trained(styled_graph(looks=6000, items=1200, users=300, loyal=False), epochs=2)
    for figures in model.card.validation.values():
        assert figures.get("ranker_auc", 0.5) == pytest.approx(0.5, abs=0.1)
    assert model.card.validation["goes_with"]["auc"] == pytest.approx(0.5, abs=0.05)


@pytest.fixture(scope="module")
def ranked():
    """A scorer left too weak to matter, so that rankers pay."""
    data = styled_graph(looks=4000, items=400, users=2000)
    weak = {"epochs": 1, "graph": False, "learning_rate": 1e-6, "id_learning_rate": 1e-6}
    return data, weak, trained(data, **weak)


def test_the_ranker_finds_what_the_scorer_missed(ranked):
    _, _, model = ranked
    assert {"goes_with", "fit"} <= model.rankers.keys()
    fit = all_scores(model)[3, 1::2]  # Of the bottoms, with top 0, whose style is every fourth.
    assert (fit[::4, None] > np.delete(fit, np.s_[::4])).mean() > 0.9


def test_a_saved_model_gives_the_same_scores(ranked, tmp_path):
    _, _, model = ranked
    model.save(tmp_path / "model")
    assert np.array_equal(all_scores(Model.load(tmp_path / "model")), all_scores(model))


def test_the_same_seed_gives_the_same_model(ranked):
    data, weak, model = ranked
    assert np.array_equal(all_scores(trained(data, **weak)), all_scores(model))
    first, again, other = (all_scores(trained(styled_graph(), seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_the_evidence_holds_nothing_of_the_held_back_outfits():
    pairs = [(None, [2 * n, 2 * n + 1]) for n in range(40)]
    likes = [(0, "liked", "outfit", n, 0) for n in range(10)]
    data = make_graph(["top", "bottom"] * 40, pairs, likes, users=1)
    examples = build_examples(data, 0)
    evidence = gather_evidence(data, examples[~examples.valid], 0)
    hidden = examples.target[examples.valid & examples.has_context]
    assert len(hidden) > 0
    assert hidden.min() >= 20  # Those that were liked train their pieces, so they stay in.
    assert evidence.together[hidden].nnz == 0


@pytest.mark.parametrize(
    "part",
    ["category_weights", "attention", "same_level_edges", "upward_messages", "downward_messages"],
)
def test_each_grcn_ablation_changes_the_model(part):
    data = styled_graph(looks=60, items=40, users=12)
    data["item"].slot[:6] = 4  # Categories of unequal frequency.
    whole, without = (
        trained(data, "grcn", epochs=1, graph_steps=2, **{part: on}) for on in (True, False)
    )
    assert not np.allclose(all_scores(whole), all_scores(without))


@pytest.mark.parametrize("preset", ["default", "llm-pai-bpr", "grcn"])
@pytest.mark.parametrize(
    "data",
    [
        make_graph(["top", "bottom"], [(None, [0, 1])]),
        make_graph(["top"], events=[(0, "purchased", "item", 0, 1)], users=1),
        make_graph(["top"] * 30, events=[(0, "viewed", "item", n, n) for n in range(30)], users=1),
        make_graph(["top", "bottom", "bottom"], text=[[1, 0], [1, 0], [0, 1]]),
    ],
    ids=["one outfit", "one purchase", "a user who saw everything", "a catalogue alone"],
)
def test_the_smallest_shops_train(data, preset):
    assert np.isfinite(all_scores(trained(data, preset, epochs=2))).all()


def test_a_catalogue_alone_pairs_like_with_like():
    text = [[1, 0, 5], [0, 1, 5], [1, 0, -5], [0, 1, -5]]
    model = trained(make_graph(["top", "top", "bottom", "bottom"], text=text))
    assert all_scores(model)[3, 2] > all_scores(model)[3, 3]
    assert "likeness" in model.card.notes[0]


def test_a_user_who_only_dislikes_is_unknown():
    events = [(0, "viewed", "item", 0, 1), (1, "disliked", "item", 0, 1)]
    assert trained(make_graph(["top"], events=events, users=2)).user_ids == ["user0"]


def test_bare_ids_say_what_is_missing():
    with pytest.raises(ModelError, match="nothing to learn from"):
        trained(make_graph(["top", "bottom"]))


def test_a_loss_that_turns_nan_gives_no_model():
    with pytest.raises(ModelError, match="NaN"):
        trained(styled_graph(), learning_rate=1e30, averaging=0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epoch": 3}, "Did you mean epochs"),
        ({"epochs": "many"}, "whole number"),
        ({"mu": 2}, "from 0 to 1"),
        ({"mu": "nan"}, "from 0 to 1"),
        ({"scorer": "false", "graph": "false"}, "nothing would train"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        make_config("default", settings)
