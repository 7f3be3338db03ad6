from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.loaders.cells import Bad, numbers, times
from graphrec.loaders.markup import plain_text
from graphrec.loaders.spreadsheet import as_text, from_text


def at(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp() * 1000)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("1.299,00", 1299), ("12,420", 12420), ("75.00 USD", 75), ("$1,299.50", 1299.5)],
        *[("19,9 €", 19.9), ("1 299,00", 1299), ("１２，４２０円", 12420), ("1'299.00", 1299)],
    ],
)
def test_a_price_is_read_as_people_write_it(text, number):
    assert numbers([text]) == [number]


def test_one_cell_settles_how_the_others_are_meant():
    assert isinstance(numbers(["1.299"])[0], Bad)
    assert numbers(["1.299", "9,50"]) == [1299, 9.5]
    assert numbers(["1.299", "9.50"]) == [1.299, 9.5]


@given(
    st.lists(st.integers(0, 10**10), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,"])
)
def test_any_price_survives_any_usual_notation(cents, marks):
    texts = [f"{c / 100:,.2f}".translate(str.maketrans(",.", marks)) for c in cents]
    assert numbers(texts) == [c / 100 for c in cents]


def test_day_and_month_are_never_guessed():
    assert "day or month" in times(["03/04/2026"])[0].cause
    assert times(["03/04/2026", "13/04/2026"])[0] == at(2026, 4, 3)
    assert times(["03/04/2026", "04/13/2026"])[0] == at(2026, 3, 4)


@pytest.mark.parametrize(
    "text", ["2026-04-03 12:00:00 +0200", "3 Apr 2026 10:00", "1775210400", "2026年4月3日 10:00"]
)
def test_a_time_in_any_unambiguous_form(text):
    assert times([text]) == [at(2026, 4, 3, 10)]


@given(st.text("=+-@' a1(\n", max_size=6))
def test_a_formula_is_kept_as_text_and_comes_back_unchanged(text):
    saved = as_text(text)
    assert not saved.lstrip().startswith(("=", "@", "+(", "-("))
    assert from_text(pd.Series([saved], dtype="str")).tolist() == [text]


def test_html_becomes_what_a_shopper_reads():
    html = "<style>p{}</style><p>Soft&nbsp;&amp; <b>warm</b></p><ul><li>Wool<li>5 < 6</ul>"
    assert plain_text(pd.Series([html])).tolist() == ["Soft & warm\nWool\n5 < 6"]


@given(st.integers(0, 4 * 10**12))
def test_no_millisecond_is_lost(moment):
    assert (
        times([pd.Timestamp(moment, unit="ms").isoformat(), "2026-01-01 00:00:00.000001"])[0]
        == moment
    )
