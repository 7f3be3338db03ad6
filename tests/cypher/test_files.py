"""Every query file runs on the real server."""

import re

import pytest

from graphrec.store.graph import CYPHER, cypher

NAMES = sorted(p.relative_to(CYPHER).with_suffix("").as_posix() for p in CYPHER.rglob("*.cypher"))


def empty_parameters(query):
    """For each parameter, the emptiest value of the type that its use shows."""
    code = re.sub(r"//.*", "", query)
    uses = {"WHEN @ THEN": False, r"(LIMIT|SKIP|epochMillis:) @": 1}
    uses |= {r"(UNWIND |IN |size\()@|@\[": [], r"\+= @|@\.": {}, "@": ""}
    return {
        name: next(
            v for use, v in uses.items() if re.search(use.replace("@", rf"\${name}\b"), code)
        )
        for name in re.findall(r"\$(\w+)", code)
    }


@pytest.fixture(scope="module")
def graph(empty_shop):
    return empty_shop().workspace.graph


@pytest.mark.parametrize("name", NAMES)
def test_a_file_says_what_it_does_and_runs(graph, name):
    query = cypher(name)
    assert query.startswith("// ")
    if name.startswith("schema/constraints/"):
        graph.write_text(*filter(str.strip, query.split(";\n")))
    else:
        graph.write(name, **empty_parameters(query))
