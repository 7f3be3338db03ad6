from concurrent.futures import ThreadPoolExecutor

import pytest

from graphrec.errors import InputError, NotFoundError

TOP, BOTTOM = "navy-top-0", "navy-bottom-1"


@pytest.fixture(scope="module")
def shop(new_trained_shop):
    return new_trained_shop()


@pytest.fixture
def user(shop, request):
    stock(shop, s=2, m=1, l=0)
    return request.node.name


def stock(shop, **left):
    rows = [
        {"item_id": TOP, "sku": sku, "size": sku.upper(), "stock": n} for sku, n in left.items()
    ]
    shop.catalog.set_stock(rows)


def contents(shop, user):
    return [(line.item.id, line.sku, line.quantity) for line in shop.carts.of(user).lines]


def bought(shop, user):
    return sorted(e["item"] for e in shop.users.export(user)["events"] if e["event"] == "purchase")


def left(shop):
    return {size.sku: size.left for size in shop.browse.details(TOP).sizes}


def test_checkout_records_each_piece_takes_stock_and_empties_the_cart(shop, user):
    for piece in ((TOP, "s"), (BOTTOM,), (TOP, "s")):
        shop.carts.add(user, *piece)
    cart = shop.carts.of(user)
    assert (cart.totals, shop.carts.count(user)) == ({None: 40}, 3)
    shop.carts.check_out(user, cart.order)
    assert bought(shop, user) == [BOTTOM, TOP, TOP]
    assert list(left(shop).items()) == [("s", 0), ("m", 1), ("l", 0)]
    assert contents(shop, user) == []
    assert not {TOP, BOTTOM} & {
        result.id for result in shop.recommend(user, k=99, reasons=False).results
    }
    assert len(shop.carts.order(user, cart.order)) == 3
    with pytest.raises(NotFoundError):
        shop.carts.order("navy-fan-0", cart.order)


def test_a_checkout_sent_many_times_is_one_purchase_and_the_next_is_another(shop, user):
    for times in (1, 2):
        shop.carts.add(user, TOP, "s")
        order = shop.carts.of(user).order
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(shop.carts.check_out, [user] * 4, [order] * 4))
        assert (bought(shop, user), left(shop)["s"]) == ([TOP] * times, 2 - times)


def test_only_one_of_several_shoppers_gets_the_last_piece(shop, user):
    stock(shop, s=0)
    rivals = [f"{user}-{n}" for n in range(3)]
    for rival in rivals:
        shop.carts.add(rival, TOP, "m")
    orders = [shop.carts.of(rival).order for rival in rivals]
    with ThreadPoolExecutor(3) as pool:
        tries = [pool.submit(shop.carts.check_out, *x) for x in zip(rivals, orders, strict=True)]
    assert sum(isinstance(attempt.exception(), InputError) for attempt in tries) == 2
    assert sorted(len(bought(shop, rival)) for rival in rivals) == [0, 0, 1]
    assert shop.browse.for_sale([TOP]) == []


def test_a_cart_that_changed_since_it_was_seen_is_not_bought(shop, user):
    shop.carts.add(user, "red-top-0")
    order = shop.carts.of(user).order
    shop.catalog.put_items([{"item_id": "red-top-0", "price": 99}])
    with pytest.raises(InputError, match="has changed"):
        shop.carts.check_out(user, order)
    assert (bought(shop, user), shop.carts.count(user)) == ([], 1)


def test_a_look_goes_in_once_and_its_sizes_are_chosen_before_checkout(shop, user):
    for _ in range(2):
        shop.carts.add_look(user, [TOP, BOTTOM])
    cart = shop.carts.of(user)
    assert [line.problem for line in cart.lines] == ["Choose a size.", None]
    with pytest.raises(InputError, match="needs a size"):
        shop.carts.check_out(user, cart.order)
    shop.carts.add(user, TOP, "s")
    shop.carts.change(user, cart.lines[0].id, 1, "s")
    shop.carts.change(user, cart.lines[1].id, 0)
    assert contents(shop, user) == [(TOP, "s", 2)]


def test_what_the_shop_cannot_supply_is_refused_and_leaves_no_trace(shop, user):
    shop.carts.add(user, TOP, "m")
    shop.catalog.hide("red-top-5")
    for item, sku, why in [
        (TOP, "m", "Only 1 left"),
        (TOP, "l", "sold out"),
        (BOTTOM, "s", "sold out"),
        ("red-top-5", None, "no longer available"),
        ("nothing", None, "no item"),
    ]:
        with pytest.raises((InputError, NotFoundError), match=why):
            shop.carts.add(user, item, sku)
    assert contents(shop, user) == [(TOP, "m", 1)]
    assert len(shop.users.export(user)["events"]) == 1


def test_a_size_that_is_sold_without_stock_has_no_limit(shop, user):
    shop.catalog.set_stock([{"item_id": TOP, "sku": "l", "stock": 0, "available": True}])
    shop.carts.add(user, TOP, "l")
    shop.carts.change(user, shop.carts.of(user).lines[0].id, 10)
    shop.carts.check_out(user, shop.carts.of(user).order)
    assert (len(bought(shop, user)), left(shop)["l"]) == (10, None)


def test_a_visitor_s_cart_is_merged_into_the_customer_s(shop, user):
    shop.carts.add_look("visitor", [BOTTOM, "a/b"])
    shop.carts.add(user, BOTTOM)
    assert shop.carts.hand_over("visitor", user) == 0
    assert contents(shop, user) == [(BOTTOM, None, 2), ("a/b", None, 1)]
    assert contents(shop, "visitor") == []


def test_a_shopper_may_go_by_their_address(shop):
    ann = "ann@example.com"
    shop.carts.add(ann, "dress")
    shop.carts.check_out(ann, order := shop.carts.of(ann).order)
    assert bought(shop, shop.user_id(ann)) == [item.id for item in shop.carts.order(ann, order)]
    assert [item.id for item in shop.wardrobes.items(ann).entries] == ["dress"]
    shop.wardrobes.set_opinion(ann, "dress", "like")
    assert shop.browse.details("dress", ann).opinion == "like"
    shop.comments.remove(shop.comments.add(ann, "dress", "Fits"), ann)
