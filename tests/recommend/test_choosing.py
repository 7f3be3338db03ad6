"""Choosing looks at only the top of a ranking, and must end as if it had seen all of it."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.recommend.choosing import Cap, Pool, Steering, by_scores, choose

SIZE = 300
PLACES = st.lists(st.integers(0, SIZE - 1), max_size=40, unique=True)


@settings(max_examples=150)
@given(st.integers(0, 99), PLACES, PLACES, PLACES, st.integers(1, 40), st.integers(1, 30))
def test_a_list_is_the_top_of_the_whole_steered_order(seed, barred, pins, ruled, products, k):
    random = np.random.default_rng(seed)
    scores, groups = random.normal(size=SIZE), random.integers(products, size=SIZE)
    adjustments, pins = np.zeros(SIZE), {place: turn for turn, place in enumerate(pins[:3])}
    adjustments[ruled] = random.choice([-100, -1, 1, 3], len(ruled))
    places = np.flatnonzero(random.random(SIZE) < 0.8)

    expected, seen = [], Counter()
    for place in sorted(places, key=lambda p: (pins.get(p, SIZE), -scores[p] - adjustments[p])):
        if place not in barred:
            seen[groups[place]] += 1
            expected += [place] * (seen[groups[place]] <= 2)

    steering, cap = Steering(adjustments, pins), Cap(groups, 2, strict=True)
    [chosen] = choose(by_scores(scores), Pool(places, places), [barred], steering, cap, k)
    assert chosen == [(place, scores[place] + adjustments[place]) for place in expected[:k]]
