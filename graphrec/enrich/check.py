"""Extracted attributes, judged against the catalogue's own labels."""

import numpy as np
import pandas as pd

from graphrec.domain import KINDS
from graphrec.enrich.vocabulary import canonical, family_of

COLUMNS = (
    "kind",
    "labelled",
    "missing",
    "precision",
    "recall",
    "family_precision",
    "family_recall",
)


def hide_labels(items: pd.DataFrame, keep: float = 0.0, seed: int = 0) -> pd.DataFrame:
    """A copy in which only a random share `keep` of the items still have their labels."""
    if not 0 <= keep <= 1:
        raise ValueError(f"keep must be a share between 0 and 1, not {keep}")
    shuffled = np.random.default_rng(seed).permutation(np.sort(items.index.to_numpy()))
    hidden = items.copy()
    hidden.loc[~items.index.isin(shuffled[: round(keep * len(items))]), list(KINDS)] = ""
    return hidden


def compare(found: pd.DataFrame, items: pd.DataFrame, families: pd.DataFrame) -> pd.DataFrame:
    """One row of COLUMNS for each kind that the catalogue labels.

    Precision is over the labelled items that got an answer (NaN if none did), and recall and the
    missing rate are over all labelled items.
    """
    rows = []
    for kind in KINDS:
        truth = items[kind].map(lambda raw, kind=kind: canonical(kind, raw)).dropna()
        if truth.empty:
            continue
        answers = found[found["kind"] == kind].set_index("item_id")["name"]
        answers = answers.reindex(truth.index).dropna()
        expected = truth[answers.index]
        family = _families(kind, {*answers, *expected}, families)
        figures = [1 - len(answers) / len(truth)]
        for right in (answers == expected, answers.map(family) == expected.map(family)):
            figures += [right.mean(), right.sum() / len(truth)]
        rows.append((kind, len(truth), *figures))
    return pd.DataFrame(rows, columns=list(COLUMNS))


def _families(kind: str, names: set[str], families: pd.DataFrame) -> dict[str, str]:
    """Hidden labels may be missing from `families`; the lexicon places those."""
    given = families[families["kind"] == kind]
    by_lexicon = {name: family_of(kind, name) for name in names}
    return by_lexicon | dict(zip(given["name"], given["family"], strict=True))
