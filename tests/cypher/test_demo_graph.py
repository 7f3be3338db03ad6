"""The documented queries, Bloom's and the model's pairings, on the demo shop."""

import json
import re
from pathlib import Path

import pytest

from graphrec.errors import InputError
from graphrec.recommend.reasons import find_reasons
from graphrec.showcase import install_demo

ROOT = Path(__file__).parents[2]
COOKBOOK = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs/graph.md").read_text(), re.DOTALL)
BRIEF = {"epochs": 1, "dimensions": 8, "factors": 8}
BLOUSE, SKIRT = "w-silk-blouse-navy", "w-pencil-skirt-navy"

# The layout of a perspective that Bloom 2.7 exported: a type, or a list or map of layouts.
PROPERTY = {"propertyKey": str, "type": str, "dataType": str}
QUERY = {"name": str, "id": str, "createdAt": int, "cypher": str}
QUERY |= {"isUpdateQuery": type(None), "hasCypherErrors": bool}
STYLE = {"name": str, "color": str, "size": int, "captionKeys": [str]}
STAMPS = {"createdAt": int, "lastEditedAt": int}
PARAMETER = {"name": str, "dataType": str, "collapsed": bool, "cypher": type(None)}
PARAMETER |= {"suggestionLabel": str, "suggestionProp": str, "suggestionBoolean": bool}
CATEGORY = STYLE | STAMPS | {"id": int, "labels": [str], "icon": str, "styleRules": list}
CATEGORY |= {"properties": [{"name": str, "exclude": bool, "dataType": str}]}
PERSPECTIVE = STAMPS | {
    "name": str,
    "id": str,
    "version": str,
    "categories": [CATEGORY],
    "labels": dict,
    "relationshipTypes": [STYLE | {"id": str, "properties": [PROPERTY]}],
    "palette": {"colors": [str], "currentIndex": int},
    "templates": [QUERY | {"text": str, "params": [PARAMETER]}],
    "sceneActions": [QUERY | {"categories": [int], "relationshipTypes": list}],
    "hiddenRelationshipTypes": [str],
    "hiddenCategories": list,
    "hideUncategorisedData": bool,
    "isAuto": bool,
    "parentPerspectiveId": bool,
    "metadata": {
        "pathSegments": [{"source": str, "relationshipType": str, "target": str}],
        "indexes": list,
        "stats": {"labels": dict, "relationshipTypes": dict},
    },
}


def assert_laid_out(value, layout):
    if isinstance(layout, dict):
        assert value.keys() == layout.keys()
        for key in layout:
            assert_laid_out(value[key], layout[key])
    elif isinstance(layout, list):
        for element in value:
            assert_laid_out(element, layout[0])
    else:
        assert isinstance(value, layout)


@pytest.fixture(scope="module")
def demo(empty_shop):
    shop = empty_shop()
    install_demo(shop.workspace)
    shop.train(settings=BRIEF)
    return shop


@pytest.fixture(scope="module")
def perspective(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("bloom") / "perspective.json"
    assert demo.export(path) == "bloom"
    return json.loads(path.read_text())


def test_the_perspective_is_laid_out_as_blooms_own(perspective):
    assert_laid_out(perspective, PERSPECTIVE)
    assert_laid_out([p for label in perspective["labels"].values() for p in label], [PROPERTY])


def test_the_perspective_styles_or_hides_every_relationship(demo, perspective):
    known = {kind["name"] for kind in perspective["relationshipTypes"]}
    used = demo.workspace.graph.read_text("MATCH ()-[edge]->() RETURN DISTINCT type(edge) AS type")
    assert {row["type"] for row in used} <= known | {*perspective["hiddenRelationshipTypes"]}


def test_every_phrase_and_action_finds_something_and_is_documented(demo, perspective):
    graph, page = demo.workspace.graph, (ROOT / "docs/bloom.md").read_text()
    [top] = graph.read_text(
        "MATCH (i:Item {id: $id}) RETURN i.title AS title, elementId(i) AS node", id=BLOUSE
    )
    typed = {"$item": top["title"].upper(), "$a": BLOUSE, "$b": SKIRT, "$family": "Blues"}
    for phrase in perspective["templates"]:
        parameters = {p["name"][1:]: typed[p["name"]] for p in phrase["params"]}
        assert graph.read_text(phrase["cypher"], **parameters), phrase["text"]
        assert phrase["text"] in page
    for action in perspective["sceneActions"]:
        assert graph.read_text(action["cypher"], nodes=[top["node"]]), action["name"]
        assert action["name"] in page


def test_the_example_parameters_give_reasons(demo):
    line = re.search(r":param .*", (ROOT / "cypher/README.md").read_text())[0]
    user, given, candidate = re.findall(r"'(.*?)'", line)
    assert demo.workspace.graph.read_text("MATCH (u:User {id: $id}) RETURN u.id", id=user)
    reasons = find_reasons(demo.workspace.graph, user, [given], [candidate])[candidate]
    assert "same color family: both navy" in [reason.text for reason in reasons]


@pytest.mark.parametrize("query", COOKBOOK, ids=lambda query: query.splitlines()[0][3:])
def test_a_cookbook_query_finds_something(demo, query):
    graph = demo.workspace.graph
    if "MERGE" in query:
        graph.write_text(query)
        query = "MATCH ()-[edge {source: 'manual'}]->() RETURN type(edge)"
    assert graph.read_text(query)


def test_pairings_name_the_live_model(demo):
    def named():
        query = "MATCH ()-[pairing:GOES_WITH]->() RETURN DISTINCT pairing.model AS model"
        return [row["model"] for row in demo.workspace.graph.read_text(query)]

    def live():
        return [version.version for version in demo.models() if version.live]

    assert named() == live() == [1]
    second = demo.add_model(demo.workspace.models.path(1))
    assert named() == [1]
    demo.promote(second)
    assert named() == live() == [second]
    demo.rollback()
    assert named() == live() == [1]


def test_removing_the_demo_empties_the_workspace_and_spares_other_labels(demo, cli):
    graph = demo.workspace.graph
    graph.write_text("CREATE (:Invoice)")
    cli(demo, "demo", "--remove")
    assert not any(demo.stats().values())
    assert not demo.models()
    assert graph.read_text("MATCH (invoice:Invoice) RETURN 1")
    with pytest.raises(InputError, match="does not hold the demo"):
        demo.remove_demo()
