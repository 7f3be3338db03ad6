import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.access.throttle import ThrottledError
from graphrec.errors import InputError, NotFoundError
from graphrec.shopping.browse import SORTS, Search
from graphrec.shopping.sizes import chart_order


@pytest.fixture(scope="module")
def shop(new_trained_shop):
    shop = new_trained_shop()
    titles = {"cafe": "Tailored Café coat", "kana": "白いシャツです"}
    shop.catalog.put_items([{"item_id": id, "title": title} for id, title in titles.items()])
    return shop


def found(shop, *terms, user=None, **more):
    return [x.id for x in shop.browse.search(Search(*terms, **more), user, size=200).page.entries]


def test_every_word_must_start_a_word_in_any_case_accent_or_number(shop):
    assert sorted(found(shop, "RED tops")) == [f"red-top-{n}" for n in range(6)]
    assert found(shop, "cafe tail") == ["cafe"]
    assert "cafe" not in found(shop, "red")
    assert found(shop, "dresses") == found(shop, "blue dress") == ["dress"]
    assert found(shop, "シャツ") == ["kana"]
    assert found(shop, 'a"b') == ['a"b']


def test_search_text_has_no_syntax(shop):
    assert found(shop, "*") == found(shop, "red OR navy") == found(shop, "title:red") == []
    assert found(shop, '+"red (top~') == found(shop, "red top")


@settings(max_examples=30)
@given(text=st.text(max_size=20))
def test_any_text_can_be_searched_for(shop, text):
    assert {*found(shop, text, sort="newest")} <= {*found(shop, sort="newest")}


def test_a_strangers_first_items_are_one_of_each_slot(shop):
    slots = [entry.slot for entry in shop.browse.search(Search(), None, size=200).page.entries]
    assert {*slots[: len({*slots})]} == {*slots}
    rule = shop.rules.add("bury", ["dress"])  # The only one of its slot.
    try:
        assert found(shop)[-1] == "dress"
    finally:
        shop.rules.remove(rule.id)


@pytest.mark.parametrize("sort", SORTS)
def test_the_pages_hold_each_item_once(shop, sort):
    pages = [shop.browse.search(Search(sort=sort), "red-fan-0", n, 20).page for n in (1, 2, 3, 4)]
    ids = [item.id for page in pages for item in page.entries]
    assert len(ids) == len({*ids}) == pages[0].total > 40


def test_the_order_follows_taste_or_price(shop):
    for color in ("navy", "red"):
        assert found(shop, "top", user=f"{color}-fan-0")[0].startswith(color)
    assert found(shop, sort="dearest")[0] == "dress"
    assert found(shop, sort="cheapest")[-2:] == ["cafe", "kana"]  # They have no price.


def test_a_facet_counts_what_each_of_its_values_would_leave(shop):
    search = Search(facets={"slot": "bottom", "color": "blues"}, max_price=20)
    listing = shop.browse.search(search)
    assert {x.id for x in listing.page.entries} == {"navy-bottom-0", "navy-bottom-1", "mens"}
    assert listing.choices["color"] == {"blues": 3, "reds": 2}
    assert listing.choices["audience"] == {"women": 2, "men": 1}
    assert found(shop, facets={"color": "no such"}) == []


def test_a_hidden_item_is_nowhere_and_a_sold_out_one_keeps_its_page(shop):
    gone = ["navy-shoes-3", "navy-shoes-4", "navy-shoes-5"]
    for item in gone:
        shop.wardrobes.set_opinion("fond", item, "like")
    shop.wardrobes.save_look("fond", gone)
    shop.catalog.hide(gone[0])
    shop.rules.add("hide", [gone[1]])
    shop.catalog.set_stock([{"item_id": gone[2], "stock": 0}])
    assert not {*gone} & {*found(shop, "shoes")}
    for item in gone[:2]:
        with pytest.raises(NotFoundError):
            shop.browse.details(item)
    assert not shop.browse.details(gone[2]).for_sale
    assert [item.id for item in shop.wardrobes.items("fond", "like").entries] == gone[2:]
    assert [item.id for item in shop.wardrobes.looks("fond").entries[0].items] == gone[2:]


def test_sizes_are_in_the_order_of_a_chart():
    chart = ["XS", "Small", "M", "2XL", "8", "9.5", "10", "30/32", "30/34", "One size"]
    assert sorted(chart[1::2] + chart[::2], key=chart_order) == chart


def test_an_opinion_replaces_the_one_before(shop):
    for opinion in ("like", "dislike", "like", None):
        shop.wardrobes.set_opinion("fickle", "dress", opinion)
        assert shop.browse.details("dress", "fickle").opinion == opinion
        assert shop.wardrobes.items("fickle", "like").total == (opinion == "like")


def test_a_saved_look_is_one_s_own_and_private_until_approved(shop):
    pieces = ["dress", "a/b"]

    def reasons():
        return [reason.name for reason in shop.explain("a/b", None, ["dress"]).reasons]

    look = shop.wardrobes.save_look("navy-fan-0", pieces)
    assert shop.wardrobes.save_look("navy-fan-0", pieces[::-1]) == look
    assert shop.wardrobes.looks("navy-fan-1").total == 0
    with pytest.raises(NotFoundError):
        shop.wardrobes.remove_look("navy-fan-1", look)
    assert "worn_together" not in reasons()
    shop.catalog.approve_outfit(look)
    assert shop.wardrobes.save_look("navy-fan-0", pieces) == look
    assert "worn_together" in reasons()
    assert [saved.public for saved in shop.wardrobes.looks("navy-fan-0").entries] == [True]


def test_comments_can_be_hidden_and_removed(shop):
    first = shop.comments.add("navy-fan-0", "dress", " Lovely\u202e\r\n\r\n\r\ncut ")
    assert shop.comments.add("navy-fan-0", "dress", "Lovely\n\ncut") == first
    second = shop.comments.add("navy-fan-1", "dress", "Rude")
    assert [comment.text for comment in shop.comments.on("dress").entries] == [
        "Rude",
        "Lovely\n\ncut",
    ]
    shop.comments.hide(second)
    assert [comment.id for comment in shop.comments.on("dress").entries] == [first]
    [hidden] = shop.comments.page(hidden=True, search="RUDE").entries
    assert (hidden.id, hidden.item_title) == (second, "dress")
    with pytest.raises(NotFoundError):
        shop.comments.remove(first, user="navy-fan-1")
    shop.comments.remove(first, user="navy-fan-0")
    assert shop.comments.on("dress").total == 0


def test_comments_are_limited_in_length_and_rate(shop):
    for text in (" \n", "x" * 1001):
        with pytest.raises(InputError, match="1 to 1,000 characters"):
            shop.comments.add("red-fan-0", "mens", text)
    for n in range(5):
        shop.comments.add("red-fan-0", "mens", str(n))
    with pytest.raises(ThrottledError):
        shop.comments.add("red-fan-0", "mens", "more")
    assert [comment.text for comment in shop.comments.on("mens", 2, 3).entries] == ["1", "0"]


def test_a_new_price_keeps_the_directory_and_a_new_title_or_color_is_found(shop):
    def facets():
        return shop.browse._directory(shop.live.recommender()).facets

    before = facets()
    shop.catalog.put_items([{"item_id": "NA", "price": 1}])
    assert found(shop, max_price=1) == ["NA"] and facets() is before
    assert found(shop, "sash") == []
    shop.catalog.put_items([{"item_id": "NA", "title": "sash"}])
    assert found(shop, "sash") == ["NA"]
    shop.catalog.correct("NA", attributes={"color": "green"})
    assert found(shop, "green") == ["NA"]
