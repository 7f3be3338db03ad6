"""A server that NEO4J_URI names."""

import socket

import pytest

from graphrec import Shop
from graphrec.errors import DatabaseError, InputError
from graphrec.store.schema import SCHEMA_VERSION, set_state


@pytest.fixture
def reopened(shop, monkeypatch):
    """The same workspace, as the next command would see it with these variables."""

    def reopen(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return Shop(shop.workspace.folder)

    return reopen


def test_a_wrong_password_is_one_message_that_does_not_show_it(reopened, cli):
    error = cli(reopened(NEO4J_PASSWORD="wrong-secret"), "stats", status=1).stderr
    assert "NEO4J_PASSWORD" in error
    assert "wrong-secret" not in error


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "http://{}",
        "bolt:/{}",
        "bolt://{}x",
        "bolt://me:secret@{}",
        "bolt://[{}",
        "bolt+x://{}",
    ],
)
def test_a_malformed_uri_is_refused_and_not_quoted(reopened, server, form):
    shop = reopened(NEO4J_URI=form.format(server["neo4j_uri"].removeprefix("bolt://")))
    with pytest.raises(DatabaseError, match="NEO4J_URI") as error:
        shop.stats()
    assert "secret" not in f"{error.value} {shop.db.status()}"


def test_an_address_where_nothing_listens_is_named(reopened):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        shop = reopened(NEO4J_URI=f"bolt://127.0.0.1:{held.getsockname()[1]}")
        with pytest.raises(DatabaseError, match="cannot be reached"):
            shop.stats()
        assert not shop.db.status().running
        assert [finding.part for finding in shop.doctor() if not finding.ok] == ["database"]


def test_an_unknown_database_is_named(reopened):
    with pytest.raises(DatabaseError, match=r"'nowhere'.*NEO4J_DATABASE"):
        reopened(NEO4J_DATABASE="nowhere").stats()


def test_a_newer_schema_is_refused(shop, reopened):
    set_state(shop.workspace.graph, schema_version=SCHEMA_VERSION + 1)
    try:
        with pytest.raises(DatabaseError, match="Upgrade graphrec"):
            reopened().stats()
    finally:
        set_state(shop.workspace.graph, schema_version=SCHEMA_VERSION)


@pytest.mark.parametrize(
    ("theirs", "named"), [("(:User)", "User"), ("(:Firm)-[:PURCHASED]->(:Van)", "PURCHASED")]
)
def test_others_data_under_our_names_is_refused(shop, reopened, theirs, named):
    graph = shop.workspace.graph
    graph.write_text("MATCH (state:Graphrec) DELETE state", f"CREATE {theirs}, (:Invoice)")
    try:
        with pytest.raises(DatabaseError, match=f"already uses {named} for"):
            reopened().stats()
    finally:
        graph.write_text("MATCH (node:!Invoice) DETACH DELETE node")
    # Constraints with no nodes, as after a crash or a wipe, are no reason to refuse.
    with reopened() as again:
        assert not any(again.stats().values())
    assert graph.read_text("MATCH (invoice:Invoice) RETURN 1")


def test_it_is_reported_but_never_stopped(shop, server):
    status = shop.db.status()
    assert (status.managed, status.running, status.uri) == (False, True, server["neo4j_uri"])
    with pytest.raises(InputError, match="does not run"):
        shop.db.stop()


def test_the_doctor_finds_a_sound_workspace_sound(shop):
    findings = {finding.part: finding for finding in shop.doctor()}
    assert all(finding.ok for finding in findings.values())
    assert "Neo4j 5.26" in findings["database"].detail


def test_py2neo_reads_and_writes_the_same_graph(shop, folder_of):
    shop.import_files(folder_of(items="item_id,title\n007,Shirt\n"))
    handle = shop.db.py2neo()
    assert handle.nodes.match("Item", id="007").first()["title"] == "Shirt"
    handle.run("CREATE (:Item {id: '008'})")
    assert list(handle.run("MATCH (i:Item) RETURN i.id AS id").to_data_frame().id) == ["007", "008"]
    assert shop.stats()["items"] == 2
