"""The README, the docs' examples and Bloom's queries, on one demo with its real encoders.

The tests run in order: the README's commands end by removing the demo.
"""

import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import neo4j
import pytest

from graphrec import Shop
from graphrec.errors import InputError
from graphrec.recommend.reasons import find_reasons
from tests.bloom_layout import PERSPECTIVE, PROPERTY, assert_laid_out
from tests.serving import client, wait_for

ROOT = Path(__file__).parent.parent
BLOUSE, SKIRT = "w-silk-blouse-navy", "w-pencil-skirt-navy"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


QUERIES = {
    f"{page.stem}-{number}": query
    for page in sorted((ROOT / "docs").glob("*.md"))
    for number, query in enumerate(blocks(page, "cypher"), 1)
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my shop")
    yield folder
    Shop(folder / ".graphrec").db.stop()


@pytest.fixture(scope="module")
def terminal(folder):
    """The options that run a line as a user would type it, but serve on a free port."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "GRAPHREC_SERVE_PORT": "0"}
    return {"shell": True, "cwd": folder, "env": os.environ | variables, "text": True}


@pytest.fixture(scope="module")
def shell(terminal):
    return partial(subprocess.check_output, **terminal)


@pytest.fixture(scope="module")
def printed(shell):
    return shell("graphrec demo")


@pytest.fixture(scope="module")
def demo(folder, printed):
    with Shop(folder / ".graphrec") as shop:
        yield shop


@pytest.fixture(scope="module")
def perspective(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("bloom") / "perspective.json"
    assert demo.export(path) == "bloom"
    return json.loads(path.read_text())


def test_the_demo_prints_explained_lists(demo, printed):
    assert "This shop is generated" in printed
    assert "this shop's looks pair" in printed
    assert "shoppers with your taste chose it" in printed
    assert demo.stats()["items"] > 200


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


@pytest.mark.parametrize("name", QUERIES)
def test_a_documented_query_finds_or_changes_something(demo, name):
    graph = demo.workspace.graph
    with neo4j.GraphDatabase.driver(graph.uri, auth=graph.auth) as driver, driver.session() as db:
        transaction = db.begin_transaction()
        result = transaction.run(QUERIES[name])
        assert list(result) or result.consume().counters.contains_updates
        transaction.rollback()


def test_the_python_example_runs(demo, shell):
    assert "HeteroData" in shell("python -", input=blocks("docs/commands.md", "python")[0])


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


def test_the_commands_run_as_printed(demo, shell, terminal, folder):
    demo.workspace.graph.write_text("CREATE (:Invoice)")
    pages = ("docs/production.md", "README.md")
    for command in "".join(text for page in pages for text in blocks(page, "console")).splitlines():
        if re.search(r"\bserve\b", command.partition("#")[0]):
            assert_serves_until_stopped(command, terminal)
        else:
            assert shell(command).strip(), command
        if "--remove" in command:
            assert_emptied_but_for_the_invoice(demo)
    assert not demo.models()
    assert "data:image/jpeg" in (folder / "report.html").read_text()


def assert_serves_until_stopped(command, terminal):
    with subprocess.Popen(f"exec {command}", stdout=subprocess.PIPE, **terminal) as server:
        try:
            welcome = next(line for line in server.stdout if line.startswith("Serving at"))
            with client(re.search(r"http://\S+", welcome)[0]) as http:
                wait_for(lambda: http.get("/readyz").is_success)
        finally:
            server.terminate()
    assert server.returncode == 0


def assert_emptied_but_for_the_invoice(demo):
    assert not any(demo.stats().values())
    assert demo.workspace.graph.read_text("MATCH (invoice:Invoice) RETURN 1")
    with pytest.raises(InputError, match="does not hold the demo"):
        demo.remove_demo()


def test_help_loads_no_heavy_library():
    script = "import sys, graphrec.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "pandas", "neo4j", "scipy", "fastapi"} & {*loaded}
