"""Attributes without an LLM: from columns, text, a classifier and the photo, in that order."""

import pandas as pd

from graphrec.domain import KINDS, SLOTS
from graphrec.encode.features import Encoders
from graphrec.enrich.offline.text import read_texts
from graphrec.enrich.vocabulary import canonical

COLUMNS = ("item_id", "kind", "name", "source", "method")

_WITH_SLEEVES = ("top", "one_piece", "outerwear")
_SLOTS_OF = dict.fromkeys(KINDS, SLOTS) | {
    "length": (*_WITH_SLEEVES, "bottom"),
    "silhouette": (*_WITH_SLEEVES, "bottom"),
    "sleeve_length": _WITH_SLEEVES,
    "sleeve": _WITH_SLEEVES,
    "neck": _WITH_SLEEVES,
}


def extract(items: pd.DataFrame, encoders: Encoders) -> pd.DataFrame:
    """Rows of COLUMNS, sorted, at most one for each item and kind."""
    described = ["title", "description", "category", "details", "photo", *KINDS]
    items = items[(items[described] != "").any(axis=1)]
    if items.empty:
        return pd.DataFrame(columns=list(COLUMNS), dtype=str)

    # Imported here, since scikit-learn and scikit-image take a second to load.
    from graphrec.enrich.offline.color import photo_colors, plausible
    from graphrec.enrich.offline.learning import Learner

    labels = pd.DataFrame({kind: _labels(kind, items[kind]) for kind in KINDS})
    stated = read_texts(items)
    learner = Learner(items, labels, encoders)
    found = []
    for kind in KINDS:
        lacking = items.index[(labels[kind] == "") & items["slot"].isin([*_SLOTS_OF[kind], ""])]
        from_text = _given(stated.loc[lacking, kind])
        if kind == "color":
            from_text = plausible(from_text, items["photo"], encoders)
        lacking = lacking.difference(from_text.index)
        learned = learner.fill(kind, lacking) if len(lacking) else from_text[:0]
        methods = {"column": _given(labels[kind]), "text": from_text, "classifier": learned}
        if kind == "color":
            methods["photo"] = photo_colors(items.loc[lacking.difference(learned.index)], encoders)
        found += [_rows(kind, method, names) for method, names in methods.items()]
    return pd.concat(found).astype(str).sort_values(["item_id", "kind"], ignore_index=True)


def _labels(kind: str, column: pd.Series) -> pd.Series:
    return column.map({raw: canonical(kind, raw) or "" for raw in column.unique()})


def _given(names: pd.Series) -> pd.Series:
    return names[names != ""]


def _rows(kind: str, method: str, names: pd.Series) -> pd.DataFrame:
    source = "catalog" if method == "column" else "offline"
    cells = (names.index, kind, names.to_numpy(), source, method)
    return pd.DataFrame(dict(zip(COLUMNS, cells, strict=True)))
