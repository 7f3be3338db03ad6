import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.domain import KINDS
from graphrec.enrich.llm.pairs import promising_pairs
from tests.enrich.llm.shop import all_alike, neighbours_alike, vocabulary
from tests.scripted_llm import rating, say, sensible

PUBLISHED = vocabulary(**dict(zip(KINDS, (257, 214, 254, 315, 69, 58, 216, 34), strict=True)))


def scattered(seed, levels=1000):
    """A likeness that is random, but fixed for each pair."""
    noise = np.triu(np.random.default_rng(seed).integers(levels, size=(320, 320)) / levels)

    def likeness(kind, names):
        numbers = [int(name[1:]) for name in names]
        return (noise + noise.T)[np.ix_(numbers, numbers)]

    return likeness


def test_each_pair_gets_its_own_rating_many_to_a_call(enricher):
    values = vocabulary(color=10, neck=3, length=1)
    plan = enricher().plan_similarity(values, all_alike)
    outcome = enricher().rate(values, all_alike)
    assert (plan.calls, outcome.calls, len(outcome.rows)) == (3, 3, 45 + 3)
    assert all(a < b and score == rating(a, b) for _, a, b, score in outcome.rows.to_numpy())
    assert enricher().plan_similarity(values, all_alike).calls == 0


def test_unrelated_pairs_are_skipped(enricher):
    rows = enricher().rate(vocabulary(color=20), neighbours_alike).rows
    pairs = set(zip(rows["a"], rows["b"], strict=True))
    assert ("v010", "v012") in pairs and ("v010", "v017") not in pairs


def test_a_new_value_costs_only_its_own_pairs_and_earlier_answers_stay(llm, enricher):
    before = enricher().rate(vocabulary(color=16), neighbours_alike).rows
    llm.requests.clear()
    after = enricher().rate(vocabulary(color=17), neighbours_alike).rows
    (request,) = llm.requests
    assert all("v016" in pair for pair in request.pairs)
    assert len(after) == len(before) + len(request.pairs)


@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(st.integers(2, 60), st.integers(0, 59), st.integers(0, 99), st.sampled_from([1, 3, 1000]))
def test_no_new_value_brings_in_a_pair_of_old_ones(size, position, seed, levels):
    values, likeness = vocabulary(color=size), scattered(seed, levels)
    new = values["name"][position % size]
    earlier = promising_pairs(values[values["name"] != new], likeness)
    assert all(new in pair for pair in set(promising_pairs(values, likeness)) - set(earlier))


@pytest.mark.parametrize("likeness", [all_alike, scattered(0)])
def test_the_published_vocabulary_takes_a_hundredth_of_the_published_calls(enricher, likeness):
    assert enricher().plan_similarity(PUBLISHED, likeness).calls < 1650


def test_one_pair_a_call_is_the_published_way(llm, enricher):
    outcome = enricher().rate(vocabulary(color=4), likeness=None, one_pair_per_call=True)
    assert (outcome.calls, len(outcome.rows)) == (6, 6)
    body = llm.requests[0].body
    assert (body["temperature"], body["top_p"], body["max_tokens"]) == (0.3, 0.8, 10)
    assert "response_format" not in body


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (say('```json\n{"1": 0, "2": 0.25, "3": 0.8', "length"), "cut off"),
        (say('{"2": "0.25", "1": 0, "3": 8, "4": true, "5": NaN, "9": 1}'), "invalid answer"),
    ],
)
def test_the_sound_ratings_of_a_faulty_answer_are_kept(llm, enricher, response, cause):
    llm.script = [response]
    first = enricher().rate(vocabulary(color=4), all_alike)
    assert (list(first.rows["score"]), first.failures) == ([0, 0.25], {cause: 1})
    assert len(enricher().rate(vocabulary(color=4), all_alike).rows) == 6
    assert len(llm.requests[1].pairs) == 4


def test_the_check_compares_single_ratings_with_batched_and_skipped_ones(llm, enricher):
    values = vocabulary(color=20)
    enricher().rate(values, neighbours_alike)
    llm.respond = lambda r: sensible(r) if r.pairs[0] in rated else say("0.9")
    rated = {pair for request in llm.requests for pair in request.pairs}

    assert enricher().plan_check(values, neighbours_alike, sample=10).calls == 10
    check = enricher().check_similarity(values, neighbours_alike, sample=10)
    assert (check.calls, check.share_close, check.wrongly_skipped) == (10, 0.5, 5)
    assert check.mean_difference == pytest.approx(0.45)
    assert "50%" in str(check)
    assert enricher().plan_check(values, neighbours_alike, sample=10).calls == 0
    assert enricher().plan_check(values, neighbours_alike, sample=10, seed=1).calls > 0


def test_the_check_asks_for_batched_ratings_that_are_missing(enricher):
    check = enricher().check_similarity(vocabulary(color=3), all_alike)
    assert (check.calls, check.share_close, check.wrongly_skipped) == (1 + 3, 1, 0)


def test_nothing_to_compare_is_no_error(enricher):
    assert list(enricher().rate(vocabulary(), all_alike).rows) == ["kind", "a", "b", "score"]
    check = enricher(max_calls=0).check_similarity(vocabulary(color=3), all_alike)
    assert check.stopped and str(check).startswith("No pair")
