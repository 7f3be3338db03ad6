"""Which nodes are graphrec's: those with one of its labels and that label's key.

The labels come from the constraints, so a part that declares one is backed up without more ado.
"""

import re
from functools import cache

from graphrec.store.graph import CYPHER

# The labels that have no uniqueness constraint, each with a property that its nodes always have.
_UNCONSTRAINED = {"Variant": "sku", "CartLine": "item", "JournalEntry": "kind"}
# What belongs to one database and its running servers, and is no part of a shop's data.
BOOKKEEPING = ("Graphrec", "GraphrecBatch", "GraphrecChange", "GraphrecFeed")
NOTHING_WITHOUT_OWNER = frozenset({"Session", "CartLine"})


@cache
def constraints() -> str:
    files = sorted((CYPHER / "schema" / "constraints").glob("*.cypher"))
    return "".join(file.read_text(encoding="utf-8") for file in files)


@cache
def label_keys() -> dict[str, str]:
    """For each label of a shop's data, the property by which graphrec knows its nodes."""
    keys = dict(re.findall(r"FOR \(\w+:(\w+)\)\s+REQUIRE \(?\w+\.(\w+)", constraints()))
    return {
        label: key for label, key in (keys | _UNCONSTRAINED).items() if label not in BOOKKEEPING
    }
