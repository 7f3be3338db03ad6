import pytest

from graphrec import InputError
from graphrec.writes.events import Event

PRODUCTS = """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU
tee,Tee - Slim,Color,Red,Size,S,'01
tee,,,Blue,,S,'02
tee,,,Green,,S,'02
cap,Cap,Title,Default Title,,,'01
belt,Belt,Color,Tan,,,
"""
HEADER = (
    "Name,Email,Financial Status,Total,Created at,Lineitem quantity,Lineitem name,Lineitem sku,"
    "Billing Name,Phone,Cancelled at,Refunded Amount\n"
)
FIRST = """\
#1,Ann@Example.com,paid,30,2026-01-02 10:00:00 +0100,2,Tee - Slim - Red / S,'01,Ann Lee,5550100,,0
#1,,,,,1,Cap,01,,,,
#1,,,,,1,Tee - Slim - Green / S,'02,,,,
"""
OTHERS = """\
#2,,partially_refunded,30,2026-01-03 10:00:00 +0100,1,Belt - Tan,,,,,5
#2,,,,,1,Tip,,,,,
#2,,,,,1,Old hat,'99,,,,
#3,bo@example.com,paid,9,2026-01-04 10:00:00 +0100,1,Cap,'01,,,2026-01-05 10:00:00 +0100,0
#3,,,,,1,Belt - Tan,,,,,
#4,bo@example.com,partially_refunded,9,2026-01-04 10:00:00 +0100,1,Cap,'01,,,,9.00
"""
BOUGHT = "MATCH ()-[e:PURCHASED]->(i) RETURN e.order_id + ' ' + i.id AS line ORDER BY line"
OF_FIRST = ["#1 cap", "#1 tee:green", "#1 tee:red", "#1 tee:red"]


def test_lines_find_their_items_and_the_rest_is_reported(shop, folder_of, ask):
    report = shop.import_files(folder_of(orders=HEADER + FIRST + OTHERS, products=PRODUCTS))
    assert ask(shop, BOUGHT) == [*OF_FIRST, "#2 99", "#2 belt:tan"]
    notes = " ".join(report.notes)
    assert "no purchases: 2" in notes and "(1): line 6" in notes and "(1): 99" in notes


def test_nothing_personal_is_stored(shop, folder_of, ask, whole_graph):
    events = "user_id,item_id,event\nann@example.com,cap,like\n"
    shop.import_files(folder_of(orders=HEADER + FIRST, products=PRODUCTS, interactions=events))
    stored = " ".join(whole_graph(shop)).lower()
    assert not any(secret in stored for secret in ("ann", "example", "5550100"))
    assert ask(shop, "MATCH (u:User) RETURN u.id") == [shop.user_id("ann@example.com")]
    assert (shop.workspace.folder / "customer.key").stat().st_mode & 0o077 == 0


def test_another_key_is_refused_rather_than_doubling_customers(shop, folder_of):
    shop.import_files(folder := folder_of(orders=HEADER + FIRST))
    (shop.workspace.folder / "customer.key").unlink()
    with pytest.raises(InputError, match="another key"):
        shop.import_files(folder)


def test_an_order_that_is_refunded_later_is_withdrawn(shop, folder_of, ask):
    later = FIRST.replace("#1", "#10")
    shop.import_files(folder_of(orders=HEADER + FIRST + later, products=PRODUCTS))
    shop.import_files(folder_of(orders=HEADER + FIRST.replace("paid", "refunded")))
    assert ask(shop, BOUGHT) == [line.replace("#1", "#10") for line in OF_FIRST]


def test_orders_that_came_before_the_products_are_matched_by_a_rerun(shop, folder_of, ask):
    orders = folder_of(orders=HEADER + FIRST)
    for folder in (orders, folder_of(products=PRODUCTS), orders):
        shop.import_files(folder)
    assert ask(shop, BOUGHT) == OF_FIRST
    assert shop.stats()["products"] == 3


def test_other_files_may_name_an_item_by_its_sku_or_its_product(shop, folder_of, ask):
    log = folder_of(
        events="user_id,item_id,order_id\nu,belt,1\nu,tee,2\n",
        orders="customer,sku,order_id\nu,belt:tan,3\n",
        looks="look_id,item_id\no,belt\no,cap\n",
    )
    for folder in (log, folder_of(products=PRODUCTS), log):
        shop.import_files(folder)
    assert ask(shop, BOUGHT) == ["1 belt:tan", "2 tee", "3 belt:tan"]
    assert sorted(ask(shop, "MATCH (:Outfit)-->(i) RETURN i.id")) == ["belt:tan", "cap"]


def test_a_cancelled_order_is_withdrawn_though_it_was_recorded_live(shop, folder_of, ask):
    shop.import_files(folder_of(products=PRODUCTS))
    live = {"#3": "cap", "#30": "belt:tan"}
    shop.events.record(
        [
            Event("bo@example.com", "purchase", item, key=f"order:{order}:1", order_id=order)
            for order, item in live.items()
        ]
    )
    shop.import_files(folder_of(orders=HEADER + OTHERS))
    assert ask(shop, BOUGHT) == ["#2 99", "#2 belt:tan", "#30 belt:tan"]
