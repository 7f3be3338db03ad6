import csv

import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from graphrec import InputError
from graphrec.domain import EVENTS, SLOTS, SPLITS
from graphrec.loaders.formats.shopify import COMPLEMENTARY


def maybe(values):
    return st.none() | values


def rows(key, **columns):
    return st.lists(st.fixed_dictionaries(columns), min_size=1, max_size=4, unique_by=key)


IDS = st.sampled_from(["007", "7", "NA", "=1+1", "'=x", "'7", "ß", 'a,"b"', "-", "item_id"])
TEXTS = maybe(st.text("aé日 ,;\"'=@+-\n\t<&", max_size=8))
TIMES = maybe(
    st.datetimes(pd.Timestamp("1950").to_pydatetime(), pd.Timestamp("2100").to_pydatetime()).map(
        str
    )
)
SPLIT = maybe(st.sampled_from(SPLITS))
SHOPS = st.fixed_dictionaries(
    {
        "items": rows(
            lambda row: row["item_id"],
            item_id=IDS,
            title=TEXTS,
            description=TEXTS,
            color=TEXTS,
            category=maybe(st.sampled_from(["Men > Tops", "Sale"])),
            slot=maybe(st.sampled_from(SLOTS)),
            price=maybe(st.integers(0, 10**7).map(lambda n: n / 1000)),
            available=maybe(st.booleans()),
            listed_at=TIMES,
            image=maybe(st.sampled_from(["a.png", "lost.png"])),
        ),
        "variants": rows(
            lambda row: row["sku"], item_id=IDS, sku=IDS, size=TEXTS, stock=maybe(st.integers(0, 2))
        ),
        "outfits": rows(
            lambda row: row["outfit_id"],
            outfit_id=IDS,
            item_id=IDS,
            user_id=maybe(IDS),
            created_at=TIMES,
            split=SPLIT,
        ),
        "interactions": rows(
            None,
            user_id=IDS | st.just("ann@example.com"),
            item_id=IDS,
            event=maybe(st.sampled_from(list(EVENTS))),
            timestamp=TIMES,
            order_id=maybe(IDS),
            rating=maybe(st.sampled_from([1.125, -1, 5])),
            split=SPLIT,
        ),
    }
)


@settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(SHOPS)
def test_export_then_import_gives_the_same_graph(empty_shop, folder_of, whole_graph, photo, tables):
    folder = folder_of(interactions_liked="user_id,outfit_id\n7,NA\n")
    (folder / "a.png").write_bytes(photo(size=(1100, 8)))
    for name, records in tables.items():
        pd.DataFrame(records, dtype=object).to_json(
            folder / f"{name}.jsonl", orient="records", lines=True
        )
    (shop := empty_shop()).import_files(folder)
    before = whole_graph(shop)
    shop.export(out := folder / "out", format="csv")
    for path in out.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            assert not any(cell.startswith(("=", "@")) for row in csv.reader(file) for cell in row)
    (shop := empty_shop()).import_files(out)
    assert whole_graph(shop) == before


def test_an_export_replaces_no_file_of_the_users(shop, folder_of):
    with pytest.raises(InputError, match="not an empty folder"):
        shop.export(folder_of(items="item_id\na\n"))


def products(pairings):
    lines = [f"Handle,Title,Type,Status,Option1 Name,Option1 Value,{COMPLEMENTARY}"]
    for kind in ("Shirts", "Skirts", "Shoes"):
        for n, color in enumerate(("Red", "Blue", "Black", "White")):
            handle, status = f"{kind.lower()}-{n}", "draft" if n == 3 else "active"
            lines.append(
                f"{handle},{kind} {n},{kind},{status},Color,{color},{pairings.get(handle, '')}"
            )
    return "\n".join(lines)


PAIRED = "MATCH (a)<--(:Outfit {source: 'pairing'})-->(b) WHERE a.id < b.id RETURN [a.id, b.id]"


def test_a_products_pairings_replace_its_earlier_ones(shop, folder_of, ask):
    shop.import_files(folder_of(export=products({"shirts-0": "skirts-1; shoes-0"})))
    report = shop.import_files(folder_of(export=products({"shirts-0": "skirts-1; sold"})))
    assert ask(shop, PAIRED) == [["shirts-0:red", "skirts-1:blue"]]
    assert "(1): sold" in report.notes[0]


def test_recommendations_go_out_and_do_not_come_back_as_evidence(
    empty_shop, folder_of, ask, tmp_path
):
    shop = empty_shop(text_encoder="none")
    own = {f"shirts-{n}": f"skirts-{n}; shoes-{n}" for n in range(3)}
    shop.import_files(folder_of(export=products(own)))
    shop.train(settings={"epochs": 2})
    before = sorted(ask(shop, PAIRED))

    shop.export(path := tmp_path / "shopify.csv", format="shopify", k=4)
    sent = pd.read_csv(path, index_col="Handle")
    assert list(sent) == ["Title", COMPLEMENTARY] and len(sent) == 9
    for handle, partners in sent[COMPLEMENTARY].items():
        assert partners.startswith(own.get(handle, "")) and len(set(partners.split("; "))) == 4
        assert "-3" not in partners and handle[:-2] not in partners
    shop.import_files(folder_of(export=products(sent[COMPLEMENTARY].to_dict())))
    assert sorted(ask(shop, PAIRED)) == before

    shop.export(path, format="partners", k=2)
    listed = pd.read_csv(path).query("item_id == 'shirts-0:red'")
    assert sorted(partner[:5] for partner in listed.id) == ["shoes", "skirt"]

    shop.export(path, format="shopify", k=2)  # No room is left for the earlier suggestions.
    assert pd.read_csv(path, index_col="Handle")[COMPLEMENTARY]["shirts-0"] == own["shirts-0"]
