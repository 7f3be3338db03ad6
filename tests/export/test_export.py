"""The graph as `HeteroData`, whole and in part, and as files."""

import json
import zipfile

import networkx as nx
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.domain import EVENTS
from graphrec.errors import InputError, NotFoundError
from graphrec.loaders.snapshot import SNAPSHOT, load_snapshot, save_snapshot
from graphrec.loaders.subgraph import Subgraph
from graphrec.tensorfile import TensorFormat

FILES = {
    "items": """item_id,title,category,color,price
007,Shirt,Women > Shirts,navy,19.99
7,Skirt,Women > Skirts,sky blue,
<ß>,Coat,Men > Coats,red,80
boots,Boots,Shoes,black,50
""",
    "variants": "item_id,sku,size,stock\n007,s,S,1\n<ß>,m,M,0\n",
    "outfits": """outfit_id,item_id,user_id,created_at,split
spring,007,ann,2025-03-01,
spring,7,ann,2025-03-01,
secret,007,tess,2025-09-01,test
secret,boots,tess,2025-09-01,test
""",
    "interactions": """user_id,item_id,outfit_id,event,timestamp,split
ann,007,,purchase,2025-01-01,
bea,7,,purchase,2025-02-01,
bea,<ß>,,view,2025-04-01,valid
cy,,spring,like,2025-05-01,
di,boots,,cart,,
ann,boots,,purchase,2025-09-01,test
tess,boots,,purchase,2025-09-01,test
""",
}
NODES = {"item", "variant", "category", "attribute_value", "family", "outfit", "user"}
EDGES = {
    "item has_variant variant",
    "item in_category category",
    "item has_attribute attribute_value",
    "item goes_with item",
    "attribute_value similar_to attribute_value",
    "attribute_value in_family family",
    "outfit contains item",
    "user created outfit",
    *(f"user {event.lower()} {what}" for event in EVENTS.values() for what in ("item", "outfit")),
}


def edges(data):
    return {
        (data[source].id[a], relation, data[target].id[b])
        for (source, relation, target), ends in data.edge_index_dict.items()
        for a, b in ends.T.tolist()
    }


def assert_whole(data):
    assert set(data.node_types) >= NODES
    assert {" ".join(kind) for kind in data.edge_types} >= EDGES
    assert data.validate()
    for store in data.node_stores:
        assert {len(v) for k, v in store.items() if k != "num_nodes"} == {store.num_nodes}
    for store in data.edge_stores:
        assert {value.shape[-1] for value in store.values()} == {store.edge_index.shape[1]}


def test_an_empty_graph_exports(shop, tmp_path):
    shop.export(tmp_path / "empty.snapshot", Subgraph(since="2025-01-01"))
    shop.export(tmp_path / "empty.graphml")
    assert_whole(load_snapshot(tmp_path / "empty.snapshot"))
    assert not nx.read_graphml(tmp_path / "empty.graphml")


@pytest.fixture(scope="module")
def exported(empty_shop, tmp_path_factory):
    """A folder with the exports of a small shop, and its `HeteroData`."""
    shop, folder = empty_shop(), tmp_path_factory.mktemp("export")
    for name, text in FILES.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    shop.import_files(folder)
    shop.export(folder / "shop.snapshot")
    shop.export(folder / "shop.graphml")
    return folder, shop.hetero_data()


@pytest.fixture(scope="module")
def data(exported):
    return exported[1]


def test_every_type_is_there_and_no_test_row(data):
    assert_whole(data)
    assert (data["user"].id, data["outfit"].id) == (["ann", "bea", "cy", "di"], ["spring"])
    assert {edge for edge in edges(data) if edge[1] == "purchased"} == {
        ("ann", "purchased", "007"),
        ("bea", "purchased", "7"),
    }
    assert ("color:navy", "similar_to", "color:sky blue") in edges(data)


@pytest.mark.parametrize(
    ("part", "items", "users", "outfits"),
    [
        (Subgraph(since="2025-04-01"), "007 7 <ß> boots", "bea di", ""),
        (Subgraph(until="2025-02-01"), "007 7 <ß> boots", "ann di", ""),
        (Subgraph(categories=["WOMEN"]), "007 7", "ann bea cy", "spring"),
        (Subgraph(categories=["Men > Coats", "shoes"]), "<ß> boots", "bea di", ""),
        (Subgraph(items=["007"], hops=0), "007", "", ""),
        (Subgraph(items=["007"], hops=1), "007", "ann", "spring"),
        (Subgraph(items=["007"], hops=2), "007 7", "ann cy", "spring"),
        (Subgraph(users=["bea"], hops=1), "7 <ß>", "bea", ""),
        (Subgraph(users=["bea"], hops=0), "", "bea", ""),
    ],
)
def test_a_subgraph_holds_what_was_asked_for(data, part, items, users, outfits):
    cut = part.cut(data)
    assert [" ".join(cut[kind].id) for kind in ("item", "user", "outfit")] == [
        items,
        users,
        outfits,
    ]


DATES = ["2025-01-15", "2025-03-01", "2025-04-15"]


@settings(max_examples=60)
@given(
    st.builds(
        Subgraph,
        since=st.sampled_from([None, *DATES]),
        until=st.sampled_from([None, "2025-04-20", "2026-01-01"]),
        categories=st.sampled_from([(), ("women",), ("shirts", "shoes")]),
        items=st.sampled_from([(), ("007",)]),
        users=st.lists(st.sampled_from(["ann", "bea", "cy"]), max_size=2),
        hops=st.integers(0, 3),
    )
)
def test_any_subgraph_is_a_valid_part_of_the_whole(data, part):
    before = edges(data)
    cut = part.cut(data)
    assert_whole(cut)
    assert edges(cut) <= before == edges(data)
    rows = [data["item"].id.index(item) for item in cut["item"].id]
    assert cut["item"].text.equal(data["item"].text[rows])


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ({"items": ["nope"]}, "no item nope"),
        ({"users": ["tess"]}, "no user tess"),
        ({"categories": ["hats"]}, "no category hats"),
        ({"since": "soon"}, "'soon' is not a date"),
        ({"since": "2025-02-01", "until": "2025-01-01"}, "must come before"),
        ({"hops": -1}, "at least 0"),
    ],
)
def test_a_mistaken_subgraph_is_named(data, asked, named):
    with pytest.raises((InputError, NotFoundError), match=named):
        Subgraph(**asked).cut(data)


def test_a_snapshot_gives_back_the_same_graph(exported, data):
    loaded = load_snapshot(exported[0] / "shop.snapshot").to_dict()
    assert loaded.keys() == data.to_dict().keys()
    for kind, store in data.to_dict().items():
        assert loaded[kind].keys() == store.keys()
        for name, value in store.items():
            if torch.is_tensor(value):
                torch.testing.assert_close(loaded[kind][name], value, equal_nan=True)
            else:
                assert loaded[kind][name] == value


def test_a_snapshot_is_a_json_header_and_plain_numbers(exported):
    content = (path := exported[0] / "shop.snapshot").read_bytes()
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    arrays = [entry for name, entry in header.items() if name != "__metadata__"]
    assert {entry["dtype"] for entry in arrays} <= {"BOOL", "U8", "I32", "I64", "F32", "F64"}
    assert not zipfile.is_zipfile(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-10],
        lambda content: content.replace(b'"boots"', b'"boats"'),
        lambda content: content[:-1] + bytes([content[-1] ^ 1]),
        lambda content: b"",
    ],
)
def test_a_damaged_snapshot_is_refused(data, tmp_path, damage):
    save_snapshot(data, path := tmp_path / "snapshot")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        load_snapshot(path)


def test_a_newer_snapshot_is_refused(tmp_path):
    TensorFormat("snapshot", SNAPSHOT.version + 1).save(path := tmp_path / "snapshot", {"a": 1})
    with pytest.raises(InputError, match="newer graphrec"):
        load_snapshot(path)


def test_graphml_opens_in_networkx(exported, data):
    graph = nx.read_graphml(exported[0] / "shop.graphml", force_multigraph=True)
    assert (len(graph), graph.number_of_edges()) == (data.num_nodes, data.num_edges)
    assert len({key for *_, key in graph.edges(keys=True)}) == data.num_edges
    assert graph.nodes["item/007"]["price"] == 19.99
    assert graph.has_edge("user/bea", "item/<ß>")


def test_a_row_from_the_future_is_undated(shop, folder_of):
    rows = "user_id,item_id,timestamp\nann,a,2020-01-01\nann,b,2120-01-01\n"
    shop.import_files(folder_of(interactions=rows))
    times = shop.hetero_data(features=False)["user", "purchased", "item"].at
    assert times.isnan().tolist() == [False, True]
