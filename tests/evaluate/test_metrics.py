"""The metrics, against values worked out by hand."""

from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import metrics

TRUE = np.array([5.0, 2.0, 2.0, 0.0])
NEGATIVES = np.array([[1.0, 2, 3], [1, 3, 4], [2, 1, 0], [1, 2, 3]])  # Ranks 1, 3, 1½ and 4.


def test_auc_counts_a_tie_half():
    assert metrics.auc(TRUE, NEGATIVES) == pytest.approx([1, 1 / 3, 5 / 6, 0])


def test_mrr_and_its_cutoff():
    assert metrics.reciprocal_rank(TRUE, NEGATIVES) == pytest.approx([1, 1 / 3, 2 / 3, 1 / 4])
    assert metrics.reciprocal_rank(TRUE, NEGATIVES, 3) == pytest.approx([1, 1 / 3, 2 / 3, 0])


def test_a_blank_with_a_tie_for_first_is_a_coin_toss():
    assert metrics.first_place(TRUE, NEGATIVES).tolist() == [1, 0, 0.5, 0]


def test_top_k():
    hits = np.array([[0, 1, 1], [0, 0, 0], [1, 0, 0]], bool)
    found = metrics.top_k(hits, relevant=np.array([4, 1, 1]))
    assert found["hr@3"].tolist() == [1, 0, 1]
    assert found["recall@3"].tolist() == [0.5, 0, 1]
    assert found["precision@3"] == pytest.approx([2 / 3, 0, 1 / 3])
    second_and_third = 1 / log2(3) + 1 / 2
    assert found["ndcg@3"] == pytest.approx([second_and_third / (1 + second_and_third), 0, 1])


def test_intervals_resample_users_rather_than_rows():
    values = np.repeat([0.0, 1.0], 500)
    [by_row] = metrics.summarize([values], np.arange(1000))
    [by_user] = metrics.summarize([values], values)
    assert by_row.value == by_user.value == 0.5
    assert by_row.high - by_row.low == pytest.approx(2 * 1.96 * 0.5 / 1000**0.5, rel=0.15)
    assert (by_user.low, by_user.high) == (0, 1)


@given(st.lists(st.integers(-3, 3), min_size=2, max_size=9))
def test_reversing_the_scores_mirrors_auc(scores):
    true, negatives = np.array(scores[:1]), np.array([scores[1:]])
    assert metrics.auc(true, negatives) + metrics.auc(-true, -negatives) == pytest.approx(1)
