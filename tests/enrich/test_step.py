"""`enrich` as a user runs it: through the facade and the command line, on the real graph."""

import json

import pytest

from graphrec import Shop
from tests.scripted_llm import ScriptedLlm, error, rating, say, sensible

KEY = "sk-not-for-anyones-eyes"
ITEMS = """item_id,title,category,color
a,Navy shirt,Shirts,
b,Red skirt,Skirts,sky blue
c,Black coat,Coats,
"""


def agree(estimate):
    return True


def colors(shop):
    query = """MATCH (i:Item)-[has:HAS_ATTRIBUTE]->(v {kind: 'color'})
               RETURN i.id + ' ' + v.name + ' ' + has.source AS edge ORDER BY edge"""
    return [row["edge"] for row in shop.workspace.graph.read_text(query)]


def links(shop, a="navy", b="sky blue"):
    query = "MATCH ({name: $a})-[s:SIMILAR_TO]-({name: $b}) RETURN s.source AS source, s.score AS n"
    return [(row["source"], row["n"]) for row in shop.workspace.graph.read_text(query, a=a, b=b)]


@pytest.fixture
def llm():
    with ScriptedLlm(KEY) as server:
        yield server


@pytest.fixture
def shop(empty_shop, llm, monkeypatch, folder_of):
    for name, value in (llm.environment | {"GRAPHREC_LLM_KEY": KEY}).items():
        monkeypatch.setenv(name, value)
    shop = empty_shop()
    shop.import_files(folder_of(items=ITEMS))
    return shop


def test_the_command_states_the_cost_and_pays_only_when_told(shop, llm, cli):
    refused = cli(shop, "enrich", input="", status=1)
    assert "3 calls to scripted" in refused.stderr
    assert "--yes" in refused.stderr
    assert not llm.requests

    capped = cli(shop, "enrich", "--yes", "--max-calls", 2, status=1)
    assert "stops after 2" in capped.stderr
    assert len(llm.requests) == 2

    finished = cli(shop, "enrich", "--yes", "--json")
    assert json.loads(finished.stdout)["attributes"] == {"catalog": 1, "llm": 2}
    assert sum(request.product is not None for request in llm.requests) == 3

    assert all(KEY not in run.stdout + run.stderr for run in (refused, capped, finished))
    files = [path for path in shop.workspace.folder.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_each_estimate_comes_before_its_calls_and_a_second_run_is_free(shop, llm):
    asked = []
    first = shop.enrich(approve=lambda e: asked.append((len(llm.requests), e.calls)) or True)
    assert asked == [(0, 3), (3, 1)]
    second = shop.enrich()
    assert (first.llm.calls, second.llm.calls, second.llm.stopped) == (4, 0, None)
    assert second.attributes == first.attributes


def test_an_offline_run_or_an_export_keeps_the_llms_edges_and_calls_nothing(shop, llm, folder_of):
    shop.enrich(offline=True)
    assert colors(shop) == ["a navy offline", "b sky blue catalog", "c black offline"]
    assert links(shop)[0][0] == "offline"
    assert not llm.requests

    shop.enrich(approve=agree)
    llm.requests.clear()
    shop.enrich(offline=True)
    shop.import_files(folder_of(items="item_id,title\nd,White shirt\n"))
    shop.hetero_data(features=False)  # As `train` begins.
    assert colors(shop) == ["a navy llm", "b sky blue catalog", "c black llm", "d white offline"]
    assert links(shop) == [("llm", rating("navy", "sky blue"))]
    assert not llm.requests


@pytest.mark.parametrize("mark", ["{source: 'manual'}", ""])
def test_a_manual_edge_displaces_every_other_for_good(shop, mark):
    shop.enrich(offline=True)
    shop.workspace.graph.write_text(
        f"MATCH (i:Item {{id: 'b'}}), (v {{name: 'black'}}) "
        f"CREATE (i)-[:HAS_ATTRIBUTE {mark}]->(v)",
        f"MATCH (a {{name: 'navy'}}), (b {{name: 'sky blue'}}) "
        f"CREATE (a)-[:SIMILAR_TO {mark}]->(b)",
    )
    for offline in (True, False, True):
        shop.enrich(offline=offline, approve=agree)
        assert [edge for edge in colors(shop) if edge[0] == "b"] == ["b black manual"]
        assert links(shop) == [("manual", 1.0)]


def test_a_changed_label_replaces_what_was_there(shop, folder_of):
    shop.enrich(approve=agree)
    shop.import_files(folder_of(items="item_id,color\na,green\nb,pink\n"))
    report = shop.enrich(offline=True)
    assert colors(shop) == ["a green catalog", "b pink catalog", "c black llm"]
    assert report.values == 3


def test_a_rating_of_zero_overrules_the_offline_edge(shop, llm):
    zeros = say(json.dumps(dict.fromkeys("123", 0)))
    llm.respond = lambda request: sensible(request) if request.product else zeros
    shop.enrich(approve=agree)
    shop.enrich(offline=True)
    assert links(shop) == [("llm", 0)]


def test_a_failing_endpoint_leaves_the_offline_answers_and_shows_no_key(shop, llm):
    llm.respond = lambda _: error(429, f"No quota for {KEY}", "insufficient_quota")
    report = shop.enrich(approve=agree)
    assert "quota" in report.llm.stopped
    assert KEY not in repr(report)
    assert report.attributes == {"catalog": 1, "offline": 2}


def test_check_judges_each_extractor_and_writes_nothing(shop, cli, folder_of):
    shop.import_files(folder_of(items="item_id,color\na,navy\n"))
    table = cli(shop, "enrich", "--check", "--yes").stdout.splitlines()
    assert table[0].split()[:5] == ["extractor", "kind", "labelled", "missing", "precision"]
    assert ["llm", "color", "2", "0.000", "0.500"] in [line.split()[:5] for line in table]
    assert not colors(shop)


def test_check_pays_for_nothing_unapproved(shop, llm):
    assert "not approved" in shop.check_attributes().llm.stopped
    assert not llm.requests


@pytest.mark.parametrize("offline", [True, False])
def test_an_empty_graph_needs_no_calls(shop, llm, offline):
    shop.workspace.graph.write_text("MATCH (n:Item|Category) DETACH DELETE n")
    report = shop.enrich(offline=offline)
    assert (report.attributes, report.values, report.families) == ({}, 0, 0)
    assert not any(shop.check_attributes(offline=offline).extractors.values())
    assert not llm.requests


def test_the_doctor_names_a_wrong_key_without_showing_it(shop, monkeypatch):
    monkeypatch.setenv("GRAPHREC_LLM_KEY", "sk-a-mistaken-key")
    with Shop(shop.workspace.folder) as again:
        [failed] = [finding for finding in again.doctor() if not finding.ok]
    assert failed.part == "llm"
    assert "sk-a-mistaken-key" not in failed.detail
