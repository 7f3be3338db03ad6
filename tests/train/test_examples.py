import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphrec.model.factors import NOBODY
from graphrec.train.examples import build_examples, candidate_slots
from graphrec.train.negatives import NegativeSampler, PositiveMask
from graphrec.train.sampling import KnownPositives, in_group, wanted_groups
from tests.graphs import make_graph

SLOTS = ["top", "top", "bottom", "bottom", "shoes", "other"]


def rows(examples):
    columns = (examples.user.tolist(), examples.context.tolist(), examples.target.tolist())
    return {(u, frozenset(c) - {NOBODY}, t) for u, c, t in zip(*columns, strict=True)}


def test_each_piece_of_an_outfit_is_asked_for_given_the_others():
    examples = build_examples(make_graph(SLOTS, [(0, [0, 2, 4]), (None, [1, 3])], users=1), 0)
    expected = [(0, {2, 4}, 0), (0, {0, 4}, 2), (0, {0, 2}, 4), (NOBODY, {3}, 1), (NOBODY, {1}, 3)]
    assert rows(examples) == {(user, frozenset(given), target) for user, given, target in expected}


def test_a_days_wearable_purchases_stand_in_for_outfits():
    bought = [(0, 1), (2, 1), (5, 1), (3, 2)]
    events = [(0, "purchased", "item", item, day) for item, day in bought]
    examples = build_examples(make_graph(SLOTS, events=events, users=1), 0)
    assert rows(examples[examples.has_context]) == {(0, frozenset({0}), 2), (0, frozenset({2}), 0)}


def test_a_disliked_item_is_no_sign_of_taste():
    events = [
        (0, "viewed", "item", 0, 1),
        (0, "disliked", "item", 0, 2),
        (0, "viewed", "item", 1, 1),
    ]
    assert build_examples(make_graph(SLOTS, events=events, users=1), 0).target.tolist() == [1]


def test_validation_takes_the_newest_whole_days():
    events = [(n, "viewed", "item", n % 6, n // 5 + n % 5 / 10) for n in range(100)]
    examples = build_examples(make_graph(SLOTS, events=events, users=100), 0)
    assert sorted(examples.user[examples.valid]) == list(range(90, 100))


looks = st.tuples(st.none() | st.integers(0, 2), st.sets(st.integers(0, 5), min_size=2).map(sorted))
views = st.tuples(
    st.integers(0, 2), st.just("viewed"), st.just("item"), st.integers(0, 5), st.just(0)
)


@given(st.lists(looks, min_size=1, max_size=8), st.lists(views, max_size=18))
def test_a_negative_is_of_the_wanted_slot_and_never_a_known_positive(outfits, events):
    data = make_graph(SLOTS, outfits, events, users=3)
    examples, slots = build_examples(data, 0), candidate_slots(data)
    known, cpu = KnownPositives(examples, len(slots)), torch.device("cpu")
    sampler, mask = NegativeSampler(examples, slots, 1, cpu), PositiveMask(known, cpu)
    positives, every = rows(examples), np.arange(len(examples))
    for n, group in enumerate(wanted_groups(examples, slots)):
        [(user, context, _)] = rows(examples[np.array([n])])
        drawn = sampler.draw(group, torch.arange(20) / 20)
        allowed = ~mask.known(torch.tensor(every), drawn)
        assert np.array_equal(allowed, known.allowed(every, drawn.numpy()))
        for negative in drawn[allowed[n]].tolist():
            assert in_group(slots, group)[negative]
            assert negative not in context
            assert (user, context, negative) not in positives


def test_an_order_and_twin_outfits_stay_on_one_side_of_a_random_split():
    orders = [(user, "purchased", "item", item, 0) for user in range(50) for item in (0, 2, 4)]
    examples = build_examples(make_graph(SLOTS, events=orders, users=50), 0)
    assert len({*examples.user[examples.valid]}) == 5
    assert not {*examples.user[examples.valid]} & {*examples.user[~examples.valid]}

    twins = [(None, [2 * n, 2 * n + 1]) for n in range(30)] * 2
    examples = build_examples(make_graph(["top", "bottom"] * 30, twins), 0)
    assert examples.valid.sum() == 12
    assert not rows(examples[examples.valid]) & rows(examples[~examples.valid])


def test_a_few_outfits_do_not_silence_many_orders():
    orders = [(user, "purchased", "item", item, 0) for user in range(50) for item in (0, 2)]
    examples = build_examples(make_graph(SLOTS, [(None, [1, 3])], orders, users=50), 0)
    assert examples.has_context.sum() == 102
