"""Others' data that arrives in the database after graphrec's."""

import pytest

from graphrec.errors import InputError
from graphrec.store.schema import set_state
from tests.contents import graph_contents

# Under other labels, and under ours without our keys.
THEIRS = """
CREATE (:User {id: 7, theirs: 1})-[:PURCHASED {theirs: 1}]->(:Item {code: 'x', theirs: 1}),
  (:User {name: 'x', theirs: 1})-[:OWNS {theirs: 1}]->(:Van {id: 'top', theirs: 1}),
  (:Family {name: 'x', theirs: 1}), (:AttributeValue {theirs: 1}), (:Outfit {theirs: 1})
"""
ATTACHED = """
MATCH (user:User {id: 'u'}), (item:Item {id: 'top'}), (van:Van), (theirs:User {id: 7})
CREATE (user)-[:PURCHASED]->(van), (van)-[:DELIVERS]->(item), (theirs)-[:LIKED]->(item)
"""


@pytest.fixture
def files(folder_of):
    return folder_of(
        items="item_id,title,slot,color\ntop,Shirt,top,navy\nskirt,Skirt,bottom,red\n",
        interactions="user_id,item_id\nu,skirt\n",
    )


@pytest.fixture
def shared(empty_shop, files):
    shop = empty_shop(photo_encoder="none", text_encoder="none")
    shop.import_files(files)
    return shop


def theirs(shop):
    return {entry for entry in graph_contents(shop.workspace.graph) if "theirs" in entry[-1]}


def test_it_is_not_read_into_a_model(shared):
    before = shared.hetero_data()
    shared.workspace.graph.write_text(THEIRS, ATTACHED)
    after = shared.hetero_data()
    assert [store.id for store in after.node_stores] == [store.id for store in before.node_stores]
    assert after.num_edges_dict == before.num_edges_dict


def test_it_is_not_changed_removed_or_backed_up(shared, files, tmp_path):
    graph = shared.workspace.graph
    shared.enrich()
    ours = graph_contents(graph)
    graph.write_text(THEIRS)
    before = theirs(shared)
    shared.import_files(files, sync=True)
    shared.enrich()
    summary = shared.db.backup(tmp_path / "file")
    assert summary.nodes + summary.relationships == ours.total()
    assert "AttributeValue, Family, Item, Outfit, User" in summary.notes[0]
    shared.db.restore(tmp_path / "file", overwrite=True)
    set_state(shared.workspace.graph, demo=True)
    shared.remove_demo()
    assert {*graph_contents(shared.workspace.graph)} == before
    assert len(before) == 9


def test_a_restore_does_not_cut_others_relationships(shared, tmp_path):
    alone = shared.db.backup(tmp_path / "file")
    shared.workspace.graph.write_text(THEIRS, ATTACHED)
    joined = shared.db.backup(tmp_path / "file")
    assert (joined.nodes, joined.relationships) == (alone.nodes, alone.relationships)
    with pytest.raises(InputError, match="DELIVERS, LIKED, PURCHASED join others' nodes"):
        shared.db.restore(tmp_path / "file", overwrite=True)
    assert shared.stats()["interactions"] == 4


def test_the_doctor_names_the_labels(shared):
    shared.workspace.graph.write_text("CREATE (:User {name: 'x'})")
    [failed] = [finding for finding in shared.doctor() if not finding.ok]
    assert "labels User without" in failed.detail
