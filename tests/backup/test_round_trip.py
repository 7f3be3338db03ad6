"""What is backed up comes back."""

import json
import re
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from types import SimpleNamespace

import pytest

from graphrec import Shop
from graphrec.backup import archive
from graphrec.backup.graph import load_graph, save_graph
from graphrec.store import own_nodes, schema
from graphrec.store.graph import CYPHER
from graphrec.store.labels import BOOKKEEPING, label_keys
from graphrec.writes.events import Event
from tests.backup.furnished import KEPT, LOGIN, furnish, observe
from tests.contents import graph_contents

VALUES = [
    "'007'", "''", "7", "7.0", "-0.0", "9223372036854775807", "1.0 / 0", "0.1 + 0.2", "true",
    "[]", "[1.0, 2.0]", "['ß', '\\n']", "date('+12345-01-02')", "[date('0000-01-01')]",
    "datetime('2026-01-01T00:00:00.123456789Z')", "datetime('2026-01-01T00:00Z[UTC]')",
    "datetime('2050-10-30T02:30+01:00[Europe/Paris]')", "localdatetime('2026-01-01T01:02:03.4')",
    "time('12:00+05:45')", "localtime('23:59:59.999999999')", "duration('P1M-2DT-0.000000003S')",
    "point({x: 1.5, y: 2})", "[point({longitude: 1, latitude: 2, height: 3})]",
]  # fmt: skip


@pytest.fixture(scope="module")
def saved(empty_shop, tmp_path_factory):
    shop, folder = empty_shop(server_heap="3g", text_pooling="cls"), tmp_path_factory.mktemp("b")
    furnish(shop, folder)
    shop.catalog.put_items([{"item_id": "new", "title": "red top", "slot": "top"}])
    shop.score_new_items()
    token = shop.accounts.log_in(*LOGIN).token
    shop.db.backup(path := folder / "shop.backup")
    found = {"seen": observe(shop), "graph": graph_contents(shop.workspace.graph)}
    shutil.rmtree(shop.workspace.folder)
    return SimpleNamespace(path=path, token=token, **found)


def test_a_deleted_workspace_comes_back_the_same(saved, shop, cli):
    summary = json.loads(cli(shop, "db", "restore", saved.path, "--json").stdout)
    assert summary["nodes"] + summary["relationships"] == saved.graph.total()
    with Shop(shop.workspace.folder) as restored:
        assert graph_contents(restored.workspace.graph) == saved.graph
        assert observe(restored) == saved.seen
        assert restored.accounts.logged_in(saved.token).email == LOGIN[0]
        assert restored.accounts.log_in(*LOGIN)
        assert restored.workspace.models.newcomers_path(1).exists()


def test_every_label_in_a_query_is_backed_up_or_known_not_to_be():
    code = "".join(re.sub(r"//.*", "", path.read_text()) for path in CYPHER.rglob("*.cypher"))
    used = re.findall(r"[(|:&!]([A-Z][a-z]\w+)", re.sub(r"'.*?'", "", code))
    assert {*used} == {*label_keys(), *BOOKKEEPING}


def test_secrets_stay_private_and_the_old_machines_settings_stay_behind(saved, shop, server):
    with zipfile.ZipFile(saved.path) as file:
        assert not re.search(b"neo4j|server_heap", file.read("graphrec.toml"))
    shop.db.restore(saved.path)
    settings, folder = shop.workspace.settings, shop.workspace.folder
    assert (settings.text_pooling, settings.neo4j_uri) == ("cls", server["neo4j_uri"])
    for path in (saved.path, *(folder / n for n in ("graphrec.toml", "customer.key", "token.key"))):
        assert path.stat().st_mode & 0o777 == 0o600, path


def test_overwriting_undoes_later_changes_but_for_erasures_and_paid_answers(saved, shop):
    shop.db.restore(saved.path)
    shop.promote(shop.add_model(shop.workspace.models.path(1)))
    shop.catalog.remove_item("dress")
    shop.users.erase("navy-fan-5")
    shop.workspace.paid_answers.put({"later": b"paid"})
    summary = shop.db.restore(saved.path, overwrite=True)
    assert [(version.version, version.live) for version in shop.models()] == [(1, True)]
    assert shop.explain("dress").title == "dress"
    assert summary.notes == ["Users who were erased since the backup stay erased: 1."]
    assert not shop.recommend("navy-fan-5").personal
    assert shop.stats()["users"] == saved.seen["counts"]["users"] - 1
    assert len(shop.workspace.paid_answers.get(["question", "later"])) == 2


@pytest.mark.parametrize("path", sorted(KEPT.glob("*.backup")), ids=lambda path: path.stem)
def test_a_backup_by_an_earlier_version_opens(shop, path):
    shop.db.restore(path)
    seen, then = observe(shop), json.loads(path.with_suffix(".json").read_text())
    assert seen.pop("scores") == pytest.approx(then.pop("scores"), abs=1e-3)
    assert seen == then
    assert shop.accounts.log_in(*LOGIN)


def test_a_backup_with_an_older_schema_is_migrated(saved, shop, monkeypatch, tmp_path):
    (tmp_path / "2.cypher").write_text("MATCH (item:Item) SET item.migrated = true")
    graph, version = shop.workspace.connect(), schema.SCHEMA_VERSION
    monkeypatch.setattr(schema, "MIGRATIONS", tmp_path)
    monkeypatch.setattr(schema, "SCHEMA_VERSION", 2)
    try:
        shop.db.restore(saved.path)
        assert schema.state(graph)["schema_version"] == 2
        assert graph.read_text("MATCH (i:Item) RETURN DISTINCT i.migrated AS m") == [{"m": True}]
    finally:
        schema.set_state(graph, schema_version=version)
        graph.close()


def test_every_type_of_property_comes_back_exactly(shop, tmp_path):
    properties = ", ".join(f"`p {number}`: {value}" for number, value in enumerate(VALUES))
    shop.workspace.graph.write_text(
        f"CREATE (n:Item:`Odd one` {{id: 'a', nan: 0.0 / 0, {properties}}}), "
        f"(n)-[:`BY HAND` {{{properties}}}]->(n)"
    )
    schema.set_state(shop.workspace.graph, demo=True, newest=(then := datetime.now(UTC)))
    shop.db.py2neo().run("MATCH (n:Item) SET n.bytes = $bytes", bytes=bytearray(b"\0\xff"))
    shop.db.backup(tmp_path / "file")
    shop.db.restore(tmp_path / "file", overwrite=True)
    graph = shop.workspace.graph
    pairs = ", ".join(f"[e.`p {number}`, {value}]" for number, value in enumerate(VALUES))
    rows = graph.read_text(
        f"MATCH (n:`Odd one`)-[r:`BY HAND`]->() UNWIND [n, r] AS e UNWIND [{pairs}] AS pair "
        "RETURN pair[0] = pair[1] AND valueType(pair[0]) = valueType(pair[1]) AS same"
    )
    assert [value for value, row in zip(VALUES * 2, rows, strict=True) if not row["same"]] == []
    [odd] = graph.read_text("MATCH (n:Item) RETURN isNaN(n.nan) AS nan, n.bytes AS bytes")
    assert odd == {"nan": True, "bytes": b"\0\xff"}
    assert (schema.state(graph)["demo"], schema.state(graph)["newest"]) == (True, then)


def saved_and_loaded(graph, disturbed, path):
    """What `load_graph` counts. The backup's queries go through `disturbed(run, name, ...)`."""
    with archive.writing(path) as writer:
        counts = graph.transaction(lambda run: save_graph(partial(disturbed, run), writer))
        writer.finish(archive.Manifest("", "", {}, 0, None, *counts))
    own_nodes.drop_nodes(graph, own_nodes.own_nodes(graph.read))
    with archive.reading(path) as reader:
        return load_graph(graph, reader)


def test_writes_between_its_queries_leave_a_backup_whole(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(own_nodes, "_PAGE", 1)
    graph, read = shop.workspace.graph, []
    graph.write_text(
        "CREATE (i:Item {id: 'i'}), (:User {id: 'a'})-[:LIKED {key: 'moves'}]->(i), "
        "(:User {id: 'b'}), (:User {id: 'leaves'})-[:OWNS]->(:Account {email: 'e'})"
    )
    user_a, user_b = (
        graph.read_text("MATCH (u:User {id: $id}) RETURN elementId(u) AS id", id=id)[0]["id"]
        for id in "ab"
    )

    def disturbed(run, name, **parameters):
        rows = run(name, **parameters)
        if name == "own/nodes" and not read:
            rows[0]["ids"].sort(key=lambda id: (id != user_a, id != user_b))
        if parameters.get("starts") == [user_a]:
            read.append(user_a)
            graph.write_text(
                "MATCH ()-[like:LIKED]->() DELETE like",
                "MATCH (u {id: 'leaves'})-->(account) DETACH DELETE u, account",
                "MATCH (b {id: 'b'}), (i:Item) CREATE (b)-[:LIKED {key: 'moves'}]->(i), "
                "(b)-[:CREATED]->(:Outfit {id: 'new'})-[:CONTAINS]->(i)",
            )
        return rows

    assert saved_and_loaded(graph, disturbed, tmp_path / "file") == (4, 3)
    assert graph.read_text("MATCH ({id: 'b'})-[:CREATED]->({id: 'new'})-->({id: 'i'}) RETURN 1")


def test_a_cart_whose_owner_went_during_the_backup_is_not_restored(shop, tmp_path):
    graph = shop.workspace.graph
    graph.write_text(
        "UNWIND ['stays', 'goes'] AS id CREATE (:User {id: id})-[:OWNS]->(:CartLine {item: id})"
    )

    def disturbed(run, name, **parameters):
        if parameters.get("nodes"):
            graph.write_text("MATCH (user:User {id: 'goes'}) DETACH DELETE user")
        return run(name, **parameters)

    assert saved_and_loaded(graph, disturbed, tmp_path / "file") == (2, 1)
    assert graph.read_text("MATCH (line:CartLine) RETURN line.item AS id") == [{"id": "stays"}]


def test_a_backup_under_live_writes_restores(saved, shop, tmp_path):
    shop.db.restore(saved.path)
    started, done = threading.Event(), threading.Event()

    def visit_and_log_in():
        number = 0
        while not done.is_set():
            number += 1
            shop.events.record([Event(f"v{number}", "view", f"red-top-{n}") for n in range(6)])
            shop.carts.add(f"v{number}", "red-top-0")
            shop.users.join(f"v{number}", f"c{number % 3}")
            started.set()

    with ThreadPoolExecutor() as pool:
        visits = pool.submit(visit_and_log_in)
        visits.add_done_callback(lambda _: started.set())
        started.wait()
        try:
            shop.db.backup(tmp_path / "file")
        finally:
            done.set()
        visits.result()
    shop.db.restore(tmp_path / "file", overwrite=True)
    assert not saved.graph - graph_contents(shop.workspace.graph)
    assert not shop.workspace.graph.read_text("MATCH (n:CartLine) WHERE NOT (n)<--() RETURN 1")
    assert shop.recommend("c1").personal
