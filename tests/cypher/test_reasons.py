"""Each reason appears with its evidence, says what is true, and goes with its evidence."""

import pytest

from graphrec.recommend.reasons import find_reasons, reasons_query
from graphrec.store.graph import CYPHER, Graph

ITEMS = """item_id,product_id,title,category,slot,color,pattern,silhouette
blouse,p1,Silk blouse,Blouses,top,navy,solid,relaxed
blouse-red,p1,Silk blouse in red,Blouses,top,red,solid,relaxed
shirt,p2,Work shirt,Blouses,top,navy,plaid,oversized
tee,p3,Tee,Tees,top,green,solid,
skirt,p4,Skirt,Skirts,bottom,sky blue,gingham,
trousers,p5,Trousers,Trousers,bottom,red,solid,wide-leg
jeans,p6,Jeans,Jeans,bottom,black,plaid,
shorts,p7,,Summer > Shorts,bottom,navy,,
"""


def looks(*pieces, creator="", split=""):
    rows = (
        f"look-{n},{item},{creator},{split}\n"
        for n, look in enumerate(pieces)
        for item in look.split()
    )
    return {"outfits": "outfit_id,item_id,user_id,split\n" + "".join(rows)}


def events(event="purchase", split="", **chosen):
    """Each shopper's items, chosen on one day."""
    rows = (
        f"{user},{item},{event},2025-03-01,{split}\n"
        for user, items in chosen.items()
        for item in items.split()
    )
    return {"interactions": "user_id,item_id,event,timestamp,split\n" + "".join(rows)}


@pytest.fixture
def stock(shop, folder_of):
    def add(items=ITEMS, **tables):
        shop.import_files(folder_of(items=items, **tables))
        shop.enrich()

    return add


@pytest.fixture
def said(shop):
    def ask(candidate, *given, user="me"):
        found = find_reasons(shop.workspace.graph, user, given, [candidate]).get(candidate, [])
        assert len({reason.name for reason in found}) == len(found)
        return {reason.name: reason.text for reason in found}

    return ask


# Its file, the history, the candidate and given items, the words, and the evidence to delete.
CASES = [
    ("worn_together", looks("blouse jeans", "blouse jeans"), "jeans blouse",
     "worn together in 2 looks", "CONTAINS"),
    ("worn_together", looks("blouse jeans"), "jeans tee blouse",
     "worn with Silk blouse in 1 look", "CONTAINS"),
    ("worn_together", looks("shorts tee"), "tee skirt shorts",
     "worn with Shorts in 1 look", "CONTAINS"),
    ("often_styled", looks(*["tee jeans"] * 3), "jeans", "styled in 3 looks", "CONTAINS"),
    ("bought_together", events(ann="blouse jeans", bea="blouse jeans"), "jeans blouse",
     "other shoppers bought them together", "PURCHASED"),
    ("like_yours", events(me="blouse"), "shirt",
     "like something you bought (Silk blouse): also navy", "PURCHASED"),
    ("like_yours", events("like", me="blouse"), "blouse-red",
     "like something you liked (Silk blouse): the same style in another color", "LIKED"),
    ("paired_colors", looks(*["shirt trousers"] * 5, *["tee jeans"] * 20), "trousers blouse",
     "this shop pairs navy with red", "CONTAINS"),
    ("popular_now", events(**dict.fromkeys(["ann", "bea", "cy", "di", "eve"], "jeans")), "jeans",
     "popular now", "PURCHASED"),
    ("same_color_family", {}, "skirt blouse",
     "same color family (blues): navy and sky blue", "IN_FAMILY"),
    ("same_color_family", {}, "shorts blouse", "same color family: both navy", "HAS_ATTRIBUTE"),
    ("shared_attribute", {}, "skirt shirt", "similar pattern: plaid and gingham", "SIMILAR_TO"),
    ("shared_attribute", {}, "jeans shirt", "same pattern: plaid", "HAS_ATTRIBUTE"),
    ("shoppers_like_you", events(me="tee", ann="tee jeans", bea="tee jeans"), "jeans",
     "shoppers with your taste chose it", "PURCHASED"),
    ("your_own_choice", events("cart", me="jeans"), "jeans", "you put it in your cart", "CARTED"),
    ("your_own_choice", looks("tee jeans", creator="me"), "jeans",
     "in a look that you made", "CREATED"),
]  # fmt: skip


def test_every_reason_has_a_case():
    assert {case[0] for case in CASES} == {p.stem for p in (CYPHER / "reasons").glob("*.cypher")}


@pytest.mark.parametrize(
    ("name", "history", "asked", "words", "evidence"), CASES, ids=[case[3] for case in CASES]
)
def test_a_reason_comes_and_goes_with_its_evidence(
    shop, stock, said, name, history, asked, words, evidence
):
    stock(**history)
    graph, (candidate, *given) = shop.workspace.graph, asked.split()
    assert said(candidate, *given)[name] == words

    reasons = find_reasons(graph, "me", given, [candidate])[candidate]
    assert evidence in next(reason.path for reason in reasons if reason.name == name)
    shown = {word for reason in reasons for part in reason.path for word in part.split()}
    assert not shown & {"ann", "bea", "cy", "di", "eve"}

    graph.write_text(f"MATCH ()-[edge:{evidence}]->() DELETE edge")
    assert name not in said(candidate, *given)


def test_a_blouse_and_trousers_that_share_nothing_telling_have_no_reason(stock, said):
    stock()  # Navy and red, both solid, relaxed and wide-leg.
    assert said("trousers", "blouse") == {}


def test_a_color_that_is_common_everywhere_is_no_pairing(stock, said):
    stock(**looks(*["shirt jeans", "blouse jeans", "tee jeans", "blouse-red jeans"] * 5))
    assert "paired_colors" not in said("jeans", "blouse")


def test_no_reason_rests_on_one_other_shopper(stock, said):
    stock(**events(me="tee jeans", ann="tee jeans jeans", bea="blouse-red jeans"))
    assert said("jeans", "tee", "blouse-red") == {}


def test_purchases_on_different_days_were_not_bought_together(stock, said):
    rows = "ann,tee,2025-03-01\nann,jeans,2025-03-02\nbea,tee,2025-03-01\nbea,jeans,2025-03-02\n"
    stock(interactions="user_id,item_id,timestamp\n" + rows)
    assert said("jeans", "tee") == {}


def test_what_sold_months_ago_is_not_popular_now(stock, said):
    rows = "".join(f"u{n},jeans,2025-01-01\n" for n in range(9))
    stock(interactions=f"user_id,item_id,timestamp\n{rows}ann,tee,2025-03-01\n")
    assert said("jeans") == {}


def test_shoppers_who_liked_one_look_share_a_taste_and_a_carted_look_is_not_liked(stock, said):
    rows = "me,tee,,purchase\nme,,look-0,cart\nann,,look-0,like\nbea,,look-0,like\n"
    stock(**looks("tee jeans"), interactions="user_id,item_id,outfit_id,event\n" + rows)
    assert said("jeans") == {
        "shoppers_like_you": "shoppers with your taste chose it",
        "your_own_choice": "you put it in your cart",
    }


def test_rows_marked_test_give_no_reason(stock, said):
    shoppers = dict.fromkeys(["me", "ann", "bea", "cy", "di", "eve"], "tee jeans")
    stock(
        **looks(*["tee jeans"] * 5, creator="me", split="test"), **events(split="test", **shoppers)
    )
    assert said("jeans", "tee") == {}


def test_the_most_telling_reason_comes_first(shop, stock):
    stock(**looks(*["blouse skirt"] * 3))
    reasons = find_reasons(shop.workspace.graph, None, ["blouse"], ["skirt"])["skirt"]
    assert [r.name for r in reasons] == ["worn_together", "same_color_family", "often_styled"]


def test_ten_results_take_one_query_that_scans_no_items(shop, stock, monkeypatch):
    ids = [f"i{n}" for n in range(300)]
    stock(
        items="item_id,slot,color\n"
        + "".join(f"{i},{('top', 'bottom')[n % 2]},navy\n" for n, i in enumerate(ids)),
        **looks(*(f"{a} {b}" for a, b in zip(ids[::2], ids[1::2], strict=True))),
        **events(**{f"u{n}": " ".join(ids[n : n + 3]) for n in range(100)}),
    )
    graph, sessions, open_session = shop.workspace.graph, [], Graph._session
    monkeypatch.setattr(Graph, "_session", lambda *a: sessions.append(1) or open_session(*a))
    assert len(find_reasons(graph, "u0", ids[:1], ids[1:11])) == 10
    assert len(sessions) == 1

    steps = graph.plan(
        reasons_query(), user="u0", context=ids[:1], candidates=ids[1:11], paths=True
    )
    assert any("IndexSeek" in step for step in steps)
    # The one scan is of a bounded sample of looks.
    assert {step for step in steps if "Scan" in step} == {"NodeByLabelScan look:Outfit"}


@pytest.mark.parametrize("name", ["user", "context"])
def test_a_query_leaves_out_the_reasons_that_need_what_was_not_given(name):
    needing = {"user": "like_yours", "context": "worn_together"}[name]
    assert needing in reasons_query()
    assert needing not in reasons_query(**{name: False})
