from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from graphrec import Shop
from graphrec.cli import app
from graphrec.errors import InputError
from graphrec.model.card import MODEL_FILE
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import final_scores, marks, rank
from graphrec.recommend.terms import score_terms
from graphrec.tensorfile import TensorFormat
from tests.graphs import styled_graph, trained

ITEMS = 400


@pytest.fixture(scope="module")
def model():
    data = styled_graph(looks=4000, items=ITEMS, users=2000)
    model = trained(data, epochs=1, graph=False, learning_rate=1e-6, id_learning_rate=1e-6)
    assert "goes_with" in model.rankers
    return model


def test_a_model_with_rankers_is_listed(model, tmp_path):
    assert "auc" not in model.card.validation["fit"]
    Shop(tmp_path).workspace.models.add(model)
    listed = CliRunner().invoke(app, ["models", "list", "--workspace", str(tmp_path)])
    assert f"goes_with {model.card.aucs['goes_with']:.4f}" in listed.stdout


def test_a_list_does_not_depend_on_who_else_asks(model):
    def first_list(*users):
        context, barred = np.full((len(users), 1), 7), marks([np.array([7])] * len(users), ITEMS)
        return rank(model, np.array(users), context, np.arange(ITEMS), barred, 100).scores[0]

    for user in (NOBODY, 3):
        assert first_list(user, NOBODY, 5) == pytest.approx(first_list(user), abs=1e-4)


items = st.integers(0, ITEMS - 1)
queries = st.tuples(
    st.integers(NOBODY, 20), st.lists(items | st.just(NOBODY), min_size=2, max_size=2)
)


@settings(max_examples=40)
@given(
    st.lists(queries, min_size=1, max_size=3), st.sets(items), st.sets(items), st.integers(1, 450)
)
def test_a_list_is_full_ordered_allowed_and_scored_like_pairs(model, asked, absent, barred, k):
    users, context = (np.array(column) for column in zip(*asked, strict=True))
    candidates = np.array(sorted({*range(ITEMS)} - absent))
    closed = marks(
        [np.flatnonzero(np.isin(candidates, list(barred)))] * len(users), len(candidates)
    )
    places, scores = rank(model, users, context, candidates, closed, k)

    length = min(k, ITEMS - len(absent | barred))
    assert (places[:, :length] >= 0).all() and (places[:, length:] == -1).all()
    listed, scores = candidates[places[:, :length]], scores[:, :length]
    assert all(len({*row} - barred) == length for row in listed)
    assert (np.diff(scores) <= 0).all()
    one_by_one = final_scores(model, users, context, listed, np.zeros(len(users), bool))
    assert np.isclose(scores, one_by_one, rtol=1e-3, atol=1e-3).mean() > 0.98


def test_nothing_to_rank_gives_empty_lists(model):
    none = np.array([], int)
    assert rank(model, np.array([0]), np.array([[0]]), none, marks([none], 0), 5).places.size == 0


def test_the_terms_add_up_to_the_score(model):
    user, context, item = np.array([3]), np.array([[0]]), np.array([1])
    terms = score_terms(model, user, context, item)
    assert {"fit_visual", "fit_text", "fit_attribute", "evidence"} <= terms.keys()
    [[score]] = final_scores(model, user, context, item[:, None], np.array([False]))
    assert sum(terms.values()) == pytest.approx(score, rel=1e-4)


def test_damaged_foreign_and_newer_files_are_refused(model, tmp_path):
    path = tmp_path / "model"
    model.save(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)
    TensorFormat("snapshot", 1).save(path, {})
    with pytest.raises(InputError, match="not a graphrec model"):
        Model.load(path)
    TensorFormat("model", MODEL_FILE.version + 1).save(path, {})
    with pytest.raises(InputError, match="newer graphrec"):
        Model.load(path)


def test_an_outfit_that_is_new_to_the_model_changes_no_other_score(model):
    model = replace(model, prior_weights={"for_user": 0, "outfits": 3})
    outfits, query = ITEMS + np.arange(20), (np.array([0]), np.array([[NOBODY]]))
    alone, with_new = (
        rank(model, *query, candidates, marks([outfits[:0]], len(candidates)), 5).scores
        for candidates in (outfits, np.append(NOBODY, outfits))
    )
    assert np.allclose(alone, with_new)
