"""Attributes without an LLM."""

import pandas as pd

from graphrec.domain import KINDS
from graphrec.encode.features import Encoders
from graphrec.enrich.vocabulary import canonical


def extract(items: pd.DataFrame, encoders: Encoders) -> pd.DataFrame:
    """Rows [item_id, kind, name, source, method], at most one for each item and kind."""
    rows = [
        (item, kind, name, "catalog", "column")
        for kind in KINDS
        for item, raw in items[kind].items()
        if raw and (name := canonical(kind, raw))
    ]
    return pd.DataFrame(rows, columns=["item_id", "kind", "name", "source", "method"])
