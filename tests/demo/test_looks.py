"""Whatever the seed, the looks are ones that a person could wear."""

from itertools import permutations
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.demo.looks import Look, make_looks
from graphrec.demo.shop import SHOWCASE_SHOPPER, SHOWCASE_TOP
from graphrec.demo.tastes import make_shoppers
from graphrec.demo.wardrobe import load_items
from graphrec.domain import completes

ITEMS = {item.id: item for item in load_items()}
any_seed = given(st.integers())
seeded = settings(derandomize=True, max_examples=5, deadline=None)


def looks_for(seed: int) -> list[Look]:
    rng = Random(seed)
    shoppers = make_shoppers(SHOWCASE_SHOPPER, rng)
    top = ITEMS[SHOWCASE_TOP]
    return make_looks(list(ITEMS.values()), shoppers, top, SHOWCASE_SHOPPER.taste, rng)


@seeded
@any_seed
def test_a_look_is_complete_and_for_one_audience(seed: int) -> None:
    for look in looks_for(seed):
        slots = [item.product.slot for item in look.items]
        assert all(completes(worn, added) for worn, added in permutations(slots, 2))
        assert {"top", "bottom", "shoes"} <= set(slots) or {"one_piece", "shoes"} <= set(slots)
        assert len({item.product.audience for item in look.items}) == 1


@seeded
@any_seed
def test_a_look_agrees_in_style_season_colour_and_pattern(seed: int) -> None:
    for look in looks_for(seed):
        assert all(look.taste.style in item.product.styles for item in look.items)
        assert len({item.product.season for item in look.items} - {None}) <= 1
        assert len({item.color.family for item in look.items if not item.color.neutral}) <= 1
        assert sum(item.product.loud for item in look.items) <= 1


def test_no_look_is_repeated_and_seeds_differ() -> None:
    looks = looks_for(0)
    assert len({frozenset(look.items) for look in looks}) == len(looks)
    assert looks != looks_for(1)
