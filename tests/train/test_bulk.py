"""Ranking in bulk gives the lists of `rank`, on every device."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sparse
import torch

from graphrec.model import bulk
from graphrec.model.factors import NOBODY
from graphrec.model.ranking import rank
from tests.graphs import styled_graph, trained

ITEMS, USERS, K = 1500, 60, 5
NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(scope="module")
def model():
    random, model = np.random.default_rng(0), trained(styled_graph(40, 20, 8), "mf", epochs=1)

    def table(rows, *width):
        return np.pad(
            random.standard_normal((rows, *width), np.float32).T, [(0, 0)] * len(width) + [(0, 1)]
        ).T

    items, no_sets = table(ITEMS, 8), np.zeros((ITEMS + 1, 0), np.float32)
    factors = replace(
        model.factors,
        **{"items": items, "item_bias": table(ITEMS), "slots": np.zeros(ITEMS + 1, int)},
        **{"users": table(USERS, 8), "user_bias": table(USERS)},
        **{"set_attention": no_sets, "set_values": no_sets},
    )
    return replace(model, factors=factors, prior=np.abs(table(ITEMS)).round(1))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=[pytest.mark.gpu, NO_GPU])])
@pytest.mark.parametrize("prior_weight", [0.5, 1000])  # The second leaves bfloat16 only ties.
def test_the_lists_are_those_of_rank(model, device, prior_weight, monkeypatch):
    model = replace(model, prior_weights={"for_user": prior_weight, "popular": 0.7})
    users, candidates = np.append(np.arange(USERS), NOBODY), np.arange(7, ITEMS)
    barred = np.random.default_rng(0).random((len(users), len(candidates))) < 0.3
    barred[3, 2:] = True  # Fewer than k are left.
    question = users, np.full((len(users), 1), NOBODY), candidates, sparse.csr_array(barred), K
    redone = []
    monkeypatch.setitem(bulk._SCORES_AT_ONCE, device, 1)
    monkeypatch.setattr(bulk, "rank", lambda m, *asked: redone.extend(asked[0]) or rank(m, *asked))
    found, exact = bulk.rank_in_bulk(model, *question, device), rank(model, *question)
    assert found.scores == pytest.approx(exact.scores, rel=1e-4)
    assert np.array_equal(found.places[:-1], exact.places[:-1])  # Popularity alone has ties.
    assert 3 in redone
    assert prior_weight > 1 or len(redone) < 5


def test_all_users_get_the_same_lists_in_bulk(trained_shop, monkeypatch):
    def lists():
        return pd.concat(trained_shop.recommend_for_all(k=2))

    plain = lists()
    monkeypatch.setattr("graphrec.recommend.recommender._WORTH_TORCH", 1)
    monkeypatch.setattr(bulk, "_BLOCK", 1)
    monkeypatch.setattr(bulk, "_SPARE", 2)
    pd.testing.assert_frame_equal(lists(), plain, rtol=1e-3)
