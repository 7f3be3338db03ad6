"""The beam and the shapes, on numbers alone."""

from collections import Counter
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphrec.looks.beam import Step, fill
from graphrec.looks.scoring import BLANK, with_blank
from graphrec.looks.shapes import ACCESSORY, BAG, BOTTOM, ONE_PIECE, OTHER, SHOES, TOP, Shapes

NOTHING = np.empty(0, int)


@given(st.integers(0, 10_000), st.integers(0, 30))
def test_a_beam_that_is_wide_enough_finds_the_best_look_within_the_limit(seed, limit):
    random = np.random.default_rng(seed)
    gains, costs = np.append(random.normal(size=9), 0), np.append(random.integers(10, size=9), 0)
    links = np.where(random.random((9, 9)) < 0.1, -np.inf, random.normal(size=(9, 9)))
    links = with_blank(links + links.T)
    options = np.arange(9).reshape(3, 3)

    def value(look):
        a, b, c = look
        return gains[[a, b, c]].sum() + links[a, b] + links[a, c] + links[b, c]

    possible = [x for x in product(*options) if costs[[*x]].sum() <= limit and value(x) > -np.inf]
    steps = [Step(row, np.inf) for row in options]
    found = fill(NOTHING, steps, gains, links, costs[:, None], np.array([limit]))
    assert {*map(tuple, found)} <= set(possible)
    assert [*map(tuple, found[:1])] == sorted(possible, key=value)[-1:]


def test_the_slot_that_matters_least_is_left_empty():
    steps = [Step(np.array([0, 1]), np.inf), Step(np.array([2]), 100), Step(np.array([3]), 10)]
    gains, costs = np.array([5.0, 0, 0, 0, 0]), np.array([[9], [5], [5], [1], [0]])
    best = fill(NOTHING, steps, gains, np.zeros((5, 5)), costs, np.array([10]))[0]
    assert best.tolist() == [1, 2, BLANK]


def test_two_tops_are_allowed_only_where_the_shop_layers_them():
    plain, layered = [TOP, BOTTOM, SHOES], [TOP, TOP, BOTTOM, SHOES]
    assert Shapes([]).overfilled(layered) == [TOP]
    assert Shapes([plain] * 500 + [layered]).overfilled(layered) == [TOP]
    assert Shapes([plain] * 5 + [layered]).overfilled(layered) == []


def test_a_shops_alternatives_and_oddities_are_no_shape():
    shapes = Shapes([[TOP, BOTTOM, SHOES, SHOES, OTHER], [TOP, ONE_PIECE], [BAG, ACCESSORY]])
    assert shapes.next_around([TOP], Counter()) == (TOP, BOTTOM, SHOES)
    assert shapes.overfilled([TOP, ONE_PIECE])
    assert ONE_PIECE in shapes.next_around([ONE_PIECE], Counter())


def test_shapes_take_turns_as_often_as_the_shop_uses_them():
    usual, rare = (TOP, BOTTOM, SHOES), (TOP, BOTTOM, SHOES, BAG)
    shapes, turns = Shapes([usual] * 30 + [rare] * 10), Counter()
    for _ in range(8):
        turns[shapes.next_around([TOP], turns)] += 1
    assert turns == {usual: 6, rare: 2}
