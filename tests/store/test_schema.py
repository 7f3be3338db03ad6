"""Migrations, with two made-up versions after the first."""

import pytest

from graphrec import Shop
from graphrec.errors import DatabaseError
from graphrec.store import schema
from graphrec.store.schema import SCHEMA_VERSION, set_state, state


@pytest.fixture
def later(shop, monkeypatch, tmp_path):
    """`later(a, b)` is the workspace as opened by a graphrec with those two migrations."""
    graph = shop.workspace.graph
    graph.write_text("CREATE (:Item {id: 'a', trail: ''})")
    monkeypatch.setattr(schema, "MIGRATIONS", tmp_path)
    monkeypatch.setattr(schema, "SCHEMA_VERSION", SCHEMA_VERSION + 2)

    def open_with(*migrations):
        for version, text in enumerate(migrations, SCHEMA_VERSION + 1):
            (tmp_path / f"{version}.cypher").write_text(text)
        with Shop(shop.workspace.folder) as opened:
            return opened.workspace.graph.read_text("MATCH (i:Item) RETURN i.trail AS t")[0]["t"]

    yield open_with
    set_state(graph, schema_version=SCHEMA_VERSION)


def step(letter):
    return f"MATCH (item:Item) SET item.trail = item.trail + '{letter}';\n"


def test_migrations_run_in_order_and_once(later):
    assert later(step("a") + step("b"), step("c")) == "abc"
    assert later() == "abc"


def test_a_migration_that_failed_is_taken_up_where_it_stopped(later, shop):
    with pytest.raises(DatabaseError, match="by zero"):
        later(step("a"), "RETURN 1 / 0")
    assert state(shop.workspace.graph)["schema_version"] == SCHEMA_VERSION + 1
    assert later(step("a"), step("b")) == "ab"


def test_each_version_after_the_first_has_its_migration():
    versions = sorted(int(path.stem) for path in schema.MIGRATIONS.glob("*.cypher"))
    assert versions == list(range(2, SCHEMA_VERSION + 1))


@pytest.mark.parametrize(
    ("version", "usable"),
    [("4.4.40", False), ("5.9.0", False), ("5.27-aura", True), ("2025.01.0", True)],
)
def test_a_server_that_is_too_old_is_refused(shop, monkeypatch, version, usable):
    shop.workspace.graph.write_text("MATCH (state:Graphrec) DELETE state")
    monkeypatch.setattr(schema, "server_version", lambda _: version)
    with Shop(shop.workspace.folder) as opened:
        if usable:
            assert opened.stats()["items"] == 0
        else:
            with pytest.raises(DatabaseError, match=f"{version}; graphrec needs 5.26"):
                opened.stats()
