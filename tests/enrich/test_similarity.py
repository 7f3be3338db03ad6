import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphrec.domain import KINDS
from graphrec.encode.features import Encoders
from graphrec.enrich.families import find_families
from graphrec.enrich.similarity import MOST_NEIGHBORS, likeness, offline_similarity
from graphrec.enrich.vocabulary import known_values
from graphrec.photos import PhotoStore
from graphrec.settings import Settings

SHADES = [
    f"{word} {color}".strip()
    for word in ("", "dusty", "winter", "harbour", "old")
    for color in known_values("color")
]


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("features")
    return Encoders(PhotoStore(folder), folder, "none", "none")


def values(kind, names):
    return pd.DataFrame({"kind": kind, "name": list(names)})


def scores(kind, names, encoders):
    edges = offline_similarity(values(kind, names), encoders)
    return {(edge.a, edge.b): edge.score for edge in edges.itertuples()}


def families(kind, names, edges):
    rated = pd.DataFrame([(kind, *edge) for edge in edges], columns=["kind", "a", "b", "score"])
    return find_families(values(kind, names), rated).set_index("name")["family"].to_dict()


def test_near_colours_score_higher_and_unrelated_ones_have_no_edge(encoders):
    found = scores("color", ["navy", "indigo", "sky blue", "red", "white", "multicolor"], encoders)
    assert set(found) == {("indigo", "navy"), ("indigo", "sky blue"), ("navy", "sky blue")}
    assert found["indigo", "navy"] > 0.6 > found["navy", "sky blue"]


def test_embeddings_relate_free_values_but_not_opposites_or_unknown_words(tmp_path):
    encoders = Encoders(PhotoStore(tmp_path), tmp_path, "none", Settings.text_encoder, device="cpu")
    names = ["plaid", "gingham", "sequin", "toile", "hearts", "corazones"]
    found = scores("pattern", names, encoders)
    assert set(found) == {("gingham", "plaid"), ("corazones", "hearts")}
    assert min(found.values()) >= 0.6
    assert likeness("sleeve_length", ["long sleeve", "short sleeve"], encoders)[0, 1] < 0.4


def test_edges_grow_with_the_values_and_not_with_their_square(encoders):
    names = [f"blue {number}" for number in range(1000)]
    assert len(scores("color", names, encoders)) <= MOST_NEIGHBORS * len(names)


def test_no_values_give_empty_tables(encoders):
    edges = offline_similarity(values("color", []), encoders)
    assert list(edges.columns) == ["kind", "a", "b", "score"]
    assert find_families(values("color", []), edges).empty
    assert likeness("color", [], encoders).shape == (0, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_likeness_is_symmetric_and_bounded(kind, encoders):
    matrix = likeness(kind, [*known_values(kind), "meteor"], encoders)
    assert np.array_equal(matrix, matrix.T)
    assert (matrix.diagonal() == 1).all()
    assert 0 <= matrix.min() <= matrix.max() <= 1


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.permutations(SHADES), st.sampled_from([0, 3, 30, 300]))
def test_families_hold_whatever_the_other_colours(encoders, others, count):
    names = values("color", [*others[:count], "navy", "sky blue", "red", "black", "white"])
    edges = offline_similarity(names, encoders)
    assert (edges["a"] < edges["b"]).all()
    family = find_families(names, edges).set_index("name")["family"]
    assert family["navy"] == family["sky blue"] == "blues"
    assert list(family[["red", "black", "white"]]) == ["reds", "blacks", "whites"]


def test_a_rated_edge_places_a_free_value_but_merges_no_known_families():
    edges = [("black", "navy", 0.9), ("atlantic", "navy", 0.9), ("atlantic", "black", 0.65)]
    found = families("color", ["black", "navy", "atlantic"], edges)
    assert found == {"atlantic": "blues", "black": "blacks", "navy": "blues"}


def test_free_values_form_families_named_after_their_centre():
    edges = [("moons", "stars", 0.8), ("planets", "stars", 0.8), ("hearts", "stars", 0.3)]
    names = ["stars", "moons", "planets", "hearts"]
    found = families("pattern", names, edges)
    assert found == dict.fromkeys(names[:3], "stars and similar") | {"hearts": "hearts"}
    assert families("pattern", names[::-1], edges[::-1]) == found
