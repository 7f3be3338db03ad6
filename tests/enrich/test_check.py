import pandas as pd
import pytest

from graphrec.domain import KINDS
from graphrec.enrich.check import compare, hide_labels

NO_FAMILIES = pd.DataFrame(columns=["kind", "name", "family"])


def catalog(**labels):
    return pd.DataFrame(dict.fromkeys(KINDS, "") | labels).rename(index=str)


def test_the_same_share_keeps_its_labels_whatever_the_row_order():
    items = catalog(color=["red"] * 50, neck="v-neck", title="Top")
    hidden = hide_labels(items, keep=0.2, seed=1)
    assert (hidden["color"] != "").sum() == (hidden["neck"] != "").sum() == 10
    assert hidden["title"].equals(items["title"])
    assert hide_labels(items[::-1], keep=0.2, seed=1)[::-1].equals(hidden)
    assert (hide_labels(items)["color"] == "").all()
    assert (items["color"] == "red").all()


def test_figures_count_only_labelled_items():
    items = catalog(color=["MARINO", "Sky Blue", "Red", "Black", "Unknown"])
    found = pd.DataFrame({"item_id": ["0", "1", "2", "4"], "kind": "color", "name": "navy"})
    figures = compare(found, items, NO_FAMILIES).set_index("kind")
    assert list(figures.index) == ["color"]
    assert figures.loc["color"].to_dict() == pytest.approx(
        {
            "labelled": 4,
            "missing": 1 / 4,
            "precision": 1 / 3,
            "recall": 1 / 4,
            "family_precision": 2 / 3,
            "family_recall": 2 / 4,
        }
    )


def test_no_answers_leave_precision_undefined():
    nothing = pd.DataFrame(columns=["item_id", "kind", "name"])
    figures = compare(nothing, catalog(color=["red"]), NO_FAMILIES).iloc[0]
    assert (figures["missing"], figures["recall"]) == (1, 0)
    assert pd.isna(figures["precision"])
