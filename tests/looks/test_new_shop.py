"""Looks in a shop that has a catalogue and nothing else, and the rules that every look obeys."""

from collections import Counter
from contextlib import contextmanager
from itertools import combinations, product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec import Filters, InputError, NotFoundError

COLUMNS = ["item_id", "slot", "title", "audience", "color", "pattern", "price", "currency"]
ITEMS = pd.DataFrame(
    [
        ("tee", "top", "Tee", "women", "white", "", 15, "EUR"),
        ("tee-black", "top", "Tee", "women", "black", "", 15, "EUR"),
        ("blouse", "top", "Silk Blouse", "women", "red", "floral", 60, "EUR"),
        ("sweater", "top", "Wool Sweater", "women", "camel", "", 80, "EUR"),
        ("cardigan", "top", "Cardigan", "women", "white", "", 55, "EUR"),
        ("pyjama", "top", "Pyjama Shirt", "women", "white", "", 1, "EUR"),
        ("shirt", "top", "Shirt", "men", "white", "", 10.1, "EUR"),
        ("jeans", "bottom", "Jeans", "women", "navy", "", 40, "EUR"),
        ("shorts", "bottom", "Shorts", "women", "beige", "", 20, "EUR"),
        ("leopard", "bottom", "Skirt", "women", "brown", "leopard", 35, "EUR"),
        ("green", "bottom", "Trousers", "women", "green", "", 45, "EUR"),
        ("joggers", "bottom", "Joggers", "", "grey", "", 30.2, "EUR"),
        ("chinos", "bottom", "Chinos", "men", "beige", "", 50, "EUR"),
        ("unpriced", "bottom", "Skirt", "women", "black", "", None, ""),
        ("yen", "bottom", "Trousers", "women", "black", "", 2, "JPY"),
        ("sold-out", "bottom", "Trousers", "women", "white", "", 3, "EUR"),
        ("dress", "one_piece", "Dress", "women", "black", "", 70, "EUR"),
        ("coat", "outerwear", "Coat", "women", "grey", "", 150, "EUR"),
        ("blazer", "outerwear", "Blazer", "men", "navy", "", 120, "EUR"),
        ("sandals", "shoes", "Sandals", "women", "tan", "", 25, "EUR"),
        ("boots", "shoes", "Boots", "women", "black", "", 90, "EUR"),
        ("loafers", "shoes", "Loafers", "", "brown", "", 65, "EUR"),
        ("tote", "bag", "Tote", "women", "black", "", 30, "EUR"),
        ("hoops", "accessory", "Hoop Earrings", "women", "gold", "", 8, "EUR"),
        ("studs", "accessory", "Stud Earrings", "women", "gold", "", 9, "EUR"),
        ("belt", "accessory", "Belt", "", "brown", "", 12, "EUR"),
        ("candle", "other", "Candle", "", "", "", 5, "EUR"),
    ],
    columns=COLUMNS,
).set_index("item_id")
ITEMS["product_id"] = ITEMS.index.str.removesuffix("-black")
ITEMS["category"] = "All > " + ITEMS.title.str.split().str[-1]
ITEMS.loc["pyjama", "category"] = "All > Nightwear"
ITEMS["available"] = ITEMS.index != "sold-out"
FACTS = {row.Index: row for row in ITEMS.itertuples()}
STOCK = {
    "tee": {"S": 1, "M": 0},
    "jeans": {"S": 0, "M": 4},
    "dress": {"M": 2},
    "sandals": {"38": 1},
    "boots": {"38": 0, "39": 1},
}
WORN = [name for name in FACTS if name not in ("candle", "pyjama", "sold-out")]


@pytest.fixture(scope="module")
def shop(empty_shop, tmp_path_factory):
    shop, folder = empty_shop(), tmp_path_factory.mktemp("catalogue")
    ITEMS.to_csv(folder / "items.csv")
    variants = [(i, f"{i}-{s}", s, n) for i, sizes in STOCK.items() for s, n in sizes.items()]
    columns = ["item_id", "sku", "size", "stock"]
    pd.DataFrame(variants, columns=columns).to_csv(folder / "variants.csv", index=False)
    shop.import_files(folder)
    shop.train()
    return shop


def ids(answer):
    return [{item.id for item in look.items} for look in answer.results]


@contextmanager
def ruled(shop, **rules):
    added = [shop.rules.add(kind, items) for kind, items in rules.items() if items]
    try:
        yield
    finally:
        for rule in added:
            shop.rules.remove(rule.id)


def can_be_worn_together(pieces, apart):
    slots = Counter(FACTS[piece].slot for piece in pieces)
    return (
        all(n == 1 for slot, n in slots.items() if slot != "accessory")
        and not ("one_piece" in slots and {"top", "bottom"} & set(slots))
        and len({FACTS[piece].audience for piece in pieces} - {""}) <= 1
        and len(set(pieces) & set(apart)) <= 1
    )


def is_within(pieces, start, budget):
    currency = next((FACTS[p].currency for p in start if FACTS[p].currency), "EUR")
    return budget is None or (
        all(FACTS[piece].currency == currency for piece in pieces)
        and round(sum(FACTS[piece].price for piece in pieces), 2) <= budget
    )


def is_dressed(pieces):
    slots = {FACTS[piece].slot for piece in pieces}
    return "one_piece" in slots or {"top", "bottom"} <= slots


some = st.lists(st.sampled_from(WORN), unique=True, max_size=4)
requests = st.fixed_dictionaries(
    {
        "start": st.lists(st.sampled_from(WORN), unique=True, max_size=2),
        "budget": st.none() | st.sampled_from([0, 35, 40.3, 70]) | st.integers(30, 400),
        "audience": st.sampled_from([None, None, "women", "men"]),
        "size": st.sampled_from([None, ("S", "38"), ("M", "39")]),
        "slot": st.sampled_from([None, None, None, "outerwear", "one_piece", "accessory"]),
        "exclude": some,
        "k": st.integers(1, 6),
    }
)


@settings(max_examples=15)
@given(
    hidden=some,
    apart=some.filter(lambda x: len(x) != 1),
    asked=st.lists(requests, min_size=15, max_size=15),
)
def test_no_look_breaks_a_rule_or_a_budget_and_one_is_found_if_one_exists(
    shop, hidden, apart, asked
):
    with ruled(shop, hide=hidden, never_together=apart):
        for request in asked:
            check(shop, hidden, apart, **request)


def check(shop, hidden, apart, start, budget, audience, size, slot, exclude, k):
    filters = Filters(slot=slot, audience=audience, size=size, exclude=exclude)
    if {*start} & {*hidden}:
        with pytest.raises(NotFoundError, match="Not in the shop"):
            shop.looks.compose(None, start, filters, budget=budget, k=k)
        return
    if not can_be_worn_together(start, apart):
        with pytest.raises(InputError, match="Leave one of them out"):
            shop.looks.compose(None, start, filters, budget=budget, k=k)
        return
    on_offer = {
        name
        for name in set(WORN) - {*hidden, *exclude}
        if (not audience or FACTS[name].audience in (audience, ""))
        and (not size or name not in STOCK or any(STOCK[name].get(s) for s in size))
    }

    def is_right(look):
        return (
            set(start) <= look <= on_offer | set(start)
            and (not slot or slot in {FACTS[piece].slot for piece in look})
            and is_dressed(look)
            and can_be_worn_together(look, apart)
            and is_within(look, start, budget)
        )

    answer = shop.looks.compose(None, start, filters, budget=budget, k=k, reasons=False)
    looks = ids(answer)
    assert all(map(is_right, looks))
    assert len({*map(frozenset, looks)}) == len(looks) <= k
    options = [
        [None, *(name for name in on_offer if FACTS[name].slot in slots)]
        for slots in (("top", "one_piece"), ("bottom",), (slot,))
    ]
    assert bool(looks) == any(is_right({*start, *more} - {None}) for more in product(*options))
    assert len(looks) == k or len(answer.notes) > 1


def test_looks_are_whole_explained_and_say_that_they_are_not_learned(shop):
    answer = shop.looks.compose()
    assert (len(answer.results), answer.learned, answer.personal) == (5, False, False)
    [note] = answer.notes
    assert "Looks are not learned yet" in note
    scores = [look.score for look in answer.results]
    assert scores == sorted(scores, reverse=True)
    for look in answer.results:
        assert "shoes" in {item.slot for item in look.items}
        assert look.reasons
        assert shop.looks.judge([item.id for item in look.items]).problems == []


def test_looks_differ_in_their_clothes(shop):
    small = {"tote", "hoops", "studs", "belt"}
    for a, b in combinations(ids(shop.looks.compose(given=["jeans"], k=6)), 2):
        assert a - small != b - small


@pytest.mark.parametrize(
    ("start", "never"),
    [
        ("coat", {"sandals", "shorts"}),
        ("blouse", {"leopard", "green", "joggers"}),
        ("hoops", {"studs"}),
        ("jeans", {"pyjama", "candle"}),
    ],
)
def test_nothing_is_added_that_a_stylist_would_reject(shop, start, never):
    looks = ids(shop.looks.compose(given=[start], k=20))
    assert looks
    assert not never & set().union(*looks)


def test_a_cardigan_alone_comes_after_the_other_tops(shop):
    assert not any("cardigan" in look for look in ids(shop.looks.compose(given=["jeans"], k=3)))


def test_a_clash_is_accepted_only_as_the_last_resort_and_is_named(shop):
    answer = shop.looks.compose(given=["blouse"], filters=Filters(only=["leopard", "loafers"]))
    assert ids(answer) == [{"blouse", "leopard", "loafers"}]
    assert "Silk Blouse and Skirt both have a loud pattern." in answer.notes


def test_a_tight_budget_gives_up_extras_and_then_shoes(shop):
    assert ids(shop.looks.compose(budget=60, filters=Filters(exclude=["tee-black"]))) == [
        {"tee", "shorts", "sandals"}
    ]
    answer = shop.looks.compose(budget=40.3, filters=Filters(audience="men"))
    assert [(look.price, look.currency) for look in answer.results] == [(40.3, "EUR")]
    assert any("No shoes" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("start", "options", "note"),
    [
        (["unpriced"], {"budget": 500}, "unpriced has no price"),
        (["coat"], {"budget": 100}, "given pieces alone"),
        (["tee"], {"budget": 16}, "within the budget"),
        (["tee"], {"filters": Filters(only=["boots"])}, "no bottom"),
        (["candle"], {}, "not part of a look"),
    ],
)
def test_a_note_says_why_there_is_no_look(shop, start, options, note):
    answer = shop.looks.compose(given=start, **options)
    assert answer.results == []
    assert note in answer.notes[-1]


def test_a_look_with_an_unpriced_or_foreign_piece_has_no_total(shop):
    for start in ("unpriced", "yen"):
        assert {look.price for look in shop.looks.compose(given=[start]).results} == {None}


def test_a_clothes_size_does_not_bar_shoes(shop):
    answer = shop.looks.compose(given=["shorts"], filters=Filters(size="M", exclude=["loafers"]))
    assert all("sandals" in look and "tee" not in look for look in ids(answer))
    assert any("Check the size of the shoes" in note for note in answer.notes)


def test_category_and_attributes_describe_one_piece(shop):
    looks = ids(shop.looks.compose(filters=Filters(category="skirt", attributes=["color:browns"])))
    assert looks
    assert all("leopard" in look for look in looks)


def test_a_given_piece_that_is_sold_out_stays_with_a_note(shop):
    answer = shop.looks.compose(given=["sold-out"], k=1)
    assert "sold-out" in ids(answer)[0]
    assert "Not for sale now: sold-out." in answer.notes


def test_judging_names_the_piece_that_clashes_most(shop):
    good = shop.looks.judge(["sweater", "jeans", "boots", "coat"])
    bad = shop.looks.judge(["sweater", "jeans", "sandals", "coat"])
    assert (good.problems, bad.weakest) == ([], "sandals")
    assert "Sandals and Coat are for different seasons." in bad.problems
    assert bad.score < good.score
    assert 0 <= bad.fit < good.fit <= 1


def test_judging_reports_broken_rules_and_what_is_missing(shop):
    assert shop.looks.judge(["tee", "shirt"]).problems == [
        "Tee and Shirt are worn in the same place.",
        "Tee and Shirt are for different audiences.",
        "Tee and Shirt are two of a kind.",
        "It has no bottom.",
    ]


def test_a_swap_keeps_the_kind_of_accessory(shop):
    assert ids(shop.looks.swap(["dress", "hoops"], "hoops")) == [{"dress", "studs"}]


def test_a_swap_breaks_no_rule(shop):
    assert not shop.looks.swap(["dress", "jeans"], "jeans").results
    with ruled(shop, never_together=["tee", "boots"]), pytest.raises(InputError, match="apart"):
        shop.looks.swap(["tee", "boots", "jeans"], "jeans")


def test_only_their_own_category_brings_in_what_is_worn_in_private(shop):
    def pieces(category):
        return set().union(*ids(shop.looks.compose(filters=Filters(category=category), k=50)))

    assert "pyjama" in pieces("nightwear") - pieces("all")


def test_a_given_piece_that_is_sold_out_is_still_of_its_category(shop):
    assert shop.looks.compose(given=["sold-out"], filters=Filters(category="trousers")).results
