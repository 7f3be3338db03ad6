import tomllib
from importlib import resources

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.domain import KINDS
from graphrec.enrich.vocabulary import MAX_LENGTH, canonical, family_of, known_values


@pytest.mark.parametrize(
    ("kind", "name", "labels"),
    [
        ("color", "navy", ["Navy", " navy  blue", "MARINO", "ネイビー", "ﾈｲﾋﾞｰ", "Dark Blue"]),
        ("color", "navy", ["Navy Stripe", "Navy/White", "紺（ネイビー）"]),
        ("color", "off-white", ["OFFWHITE", "Off White", "Ivory"]),
        ("color", "light grey", ["Light Gray", "GRIS CLARO VIGORÉ", "ライトグレー"]),
        ("color", "pink", ["Other Pink", "ROSA FLUOR"]),
        ("color", "harbour blue", ["Harbour  BLUE!"]),
        ("pattern", "stripe", ["Stripes", "striped pattern", "RAYAS", "ボーダー柄"]),
        ("sleeve_length", "short sleeve", ["Short", "short-sleeved", "Manga corta", "半袖"]),
        ("sleeve_length", "three-quarter sleeve", ["3/4", "3/4 sleeves", "七分袖"]),
        ("neck", "v-neck", ["V neck", "V-neckline", "Ｖネック", "cuello de pico"]),
        ("color", None, ["", " ", "Unknown", "N/A", "other", "-", "その他", "Floral"]),
    ],
)
def test_labels_merge(kind, name, labels):
    assert {canonical(kind, label) for label in labels} == {name}


@pytest.mark.parametrize("kind", KINDS)
def test_every_phrase_of_the_lexicon_gives_its_own_value(kind):
    file = resources.files("graphrec.enrich") / "lexicon" / f"{kind}.toml"
    families = [f for f in tomllib.loads(file.read_text("utf-8")).values() if isinstance(f, dict)]
    entries = {name: entry for family in families for name, entry in family.items()}
    assert list(entries) == known_values(kind)
    for name, entry in entries.items():
        phrases = f"{name},{entry.get('text', '')},{entry.get('label', '')}".split(",")
        assert {p: name for p in phrases if p} == {p: canonical(kind, p) for p in phrases if p}


def test_a_variety_is_placed_by_the_known_colour_in_its_name():
    assert family_of("color", "dusty sage") == "greens"
    assert family_of("color", "blue stone") == "blues"
    assert family_of("color", "meteor") == "meteor"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(KINDS), st.text() | st.text("navy/ light-紺ｶﾞ3", max_size=60))
def test_a_canonical_name_is_short_and_stays_as_it_is(kind, raw):
    if (name := canonical(kind, raw)) is not None:
        assert 0 < len(name) <= MAX_LENGTH
        assert canonical(kind, name) == name
