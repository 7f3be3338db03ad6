import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.enrich.llm.answers import as_score, find_members, find_score
from graphrec.enrich.llm.calls import quote

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"sleeve_length": "long"}\n```',
        'Here {you} are: {"Sleeve Length": "long", "price": 1}. Enjoy!',
        '<think>{"sleeve_length": "short"}?</think>{"sleeve_length": "long"}',
        '{"attributes": {"sleeve_length": "long"}}',
    ],
)
def test_the_object_is_found_in_its_wrapping(text):
    assert find_members(text, ["sleeve_length"]) == ({"sleeve_length": "long"}, True)


@seeded
@given(st.lists(st.floats(0, 1), min_size=1, max_size=6), st.sampled_from([None, 2]))
def test_wherever_it_is_cut_an_answer_keeps_its_complete_ratings_and_no_others(scores, indent):
    ratings = {str(n): score for n, score in enumerate(scores)}
    text = json.dumps(ratings, indent=indent)
    for end in range(len(text)):
        members, closed = find_members(text[:end], ratings)
        assert members.items() <= ratings.items()
        assert len(members) >= text[:end].count(",")
        assert not closed


@seeded
@given(st.text(alphabet='{}[]":,\\01.e- <>'))
def test_any_text_gives_a_valid_score_or_none(text):
    members, _ = find_members(text, ["0", "1"])
    for score in [find_score(text, cut_off=False), *map(as_score, members.values())]:
        assert score is None or 0 <= score <= 1


@pytest.mark.parametrize(
    ("text", "cut_off", "score"),
    [
        ("0", False, 0),
        ("Similarity: .75", False, 0.75),
        ("0.8, since both are 2 shades of", True, 0.8),
        ("I would say 0.8", True, None),
        ("On a scale of 0 to 1, 0.4", False, None),
        ("1/10", False, None),
        ("-0.2", False, None),
        ("7", False, None),
    ],
)
def test_a_single_rating_is_taken_only_when_it_is_beyond_doubt(text, cut_off, score):
    assert find_score(text, cut_off) == score


@seeded
@given(st.text(alphabet='<|>[]"\\\n紺a'))
def test_quoted_text_keeps_its_meaning_and_has_no_markup(text):
    assert json.loads(quote(text)) == text
    assert not set(quote(text)) & set("<[\n")
