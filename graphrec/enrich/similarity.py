"""How alike two values of a kind are, without an LLM."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from PIL import ImageColor
from skimage.color import deltaE_ciede2000, rgb2lab

from graphrec.encode.features import Encoders
from graphrec.enrich.vocabulary import Value, closest_known, known_values, lexicon
from graphrec.enrich.words import key

WEAKEST_EDGE = 0.4
MOST_NEIGHBORS = 12

# What the lexicon says of two values sets their score.
_VARIETIES = 0.85  # "dusty sage" and "sage"
_ONE_FAMILY = 0.7  # "plaid" and "gingham"
_LOOSE_FAMILY = 0.45  # "zip-up" and "button-front" share a purpose, not a look.
_TWO_FAMILIES = 0.3  # At most, however near their embeddings: "long sleeve" and "short sleeve".

_COLOR_SCALE = 24.0  # The CIEDE2000 distance at which nearness falls to 1/e.
_CHANCE_COSINE = 0.6  # Any two short fashion phrases come about this close.
_NONSENSE = ("blorf", "vantu", "kespil", "zomrat", "tiquen", "ulmat", "モケラヌ")


def offline_similarity(values: pd.DataFrame, encoders: Encoders) -> pd.DataFrame:
    """Edges [kind, a, b, score] with a < b, from each value to its few most alike."""
    edges = []
    for kind, group in values.groupby("kind"):
        names = sorted(set(group["name"]))
        # Among the lexicon's own values, embeddings change nothing above the cut.
        all_known = set(names) <= set(known_values(str(kind)))
        scores = _likeness(str(kind), names, None if all_known else encoders)
        np.fill_diagonal(scores, 0)
        pairs = {tuple(sorted((a, b))) for a, row in enumerate(scores) for b in _nearest(row)}
        edges += [(kind, names[a], names[b], float(scores[a, b])) for a, b in sorted(pairs)]
    table = pd.DataFrame(edges, columns=["kind", "a", "b", "score"])
    return table.astype({"score": float}).round(3)


def likeness(kind: str, names: Sequence[str], encoders: Encoders) -> np.ndarray:
    """(names, names), symmetric, in [0, 1], with ones on the diagonal."""
    return _likeness(kind, names, encoders)


def lab(hexes: Sequence[str]) -> np.ndarray:
    """(colours, 3) in CIELAB."""
    return rgb2lab(np.array([ImageColor.getrgb(code) for code in hexes]) / 255)


def _likeness(kind: str, names: Sequence[str], encoders: Encoders | None) -> np.ndarray:
    scores = np.zeros((len(names), len(names)), np.float32)
    if encoders and len(names) > 1:
        scores = _text_likeness(kind, names, encoders)
    if kind == "color":
        # An embedding of "Congo" or "Meteor" says nothing of how the colour looks.
        scores *= _TWO_FAMILIES
    known = {row: value for row, name in enumerate(names) if (value := closest_known(kind, name))}
    if known:
        distinct = list(dict.fromkeys(known.values()))
        table = _color_likeness(distinct) if kind == "color" else _family_likeness(kind, distinct)
        np.fill_diagonal(table, _VARIETIES)
        codes = np.array([distinct.index(value) for value in known.values()])
        block = np.ix_(list(known), list(known))
        by_text = scores[block]
        by_lexicon = table.astype(np.float32)[np.ix_(codes, codes)]
        by_lexicon += (codes[:, None] == codes) * by_text / 10  # Breaks ties among varieties.
        capped = 0 if kind == "color" else np.minimum(by_text, _TWO_FAMILIES)
        scores[block] = np.maximum(by_lexicon, capped)
    np.fill_diagonal(scores, 1)
    return scores


def _nearest(scores: np.ndarray) -> np.ndarray:
    close = np.flatnonzero(scores >= WEAKEST_EDGE)
    return close[np.argsort(-scores[close], kind="stable")[:MOST_NEIGHBORS]]


def _same_family(values: Sequence[Value]) -> np.ndarray:
    families = np.array([value.family for value in values])
    return families[:, None] == families


def _family_likeness(kind: str, values: Sequence[Value]) -> np.ndarray:
    loose = [key(value.family) in lexicon(kind).listed("loose") for value in values]
    return _same_family(values) * np.where(loose, _LOOSE_FAMILY, _ONE_FAMILY)


def _color_likeness(values: Sequence[Value]) -> np.ndarray:
    points = lab([value.hex or "black" for value in values])
    first, second = np.broadcast_arrays(points[:, None], points[None])
    distance = deltaE_ciede2000(first, second, kL=2)  # Textile practice counts lightness half.
    nearness = np.minimum(np.exp(-(distance + distance.T) / 2 / _COLOR_SCALE), _VARIETIES)
    # Shoppers see navy as a blue and not as a black, though it is nearer to black.
    scores = 0.7 * nearness + 0.25 * _same_family(values)
    visible = [bool(value.hex) for value in values]  # "multicolor" is like no one colour.
    return scores * np.outer(visible, visible)


def _text_likeness(kind: str, names: Sequence[str], encoders: Encoders) -> np.ndarray:
    """Cosines, less what the two names would reach by chance."""
    vectors = encoders.text_vectors([*(_gist(kind, name) for name in names), *_NONSENSE])
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    vectors, nonsense = vectors[: len(names)], vectors[len(names) :]
    # Words that the encoder does not know all land in one place, which says nothing of them.
    chance = np.clip((vectors @ nonsense.T).max(axis=1) + 0.1, _CHANCE_COSINE, 0.99)
    chance = np.maximum.outer(chance, chance)
    cosines = vectors @ vectors.T
    return np.clip((np.minimum(cosines, cosines.T) - chance) / (1 - chance), 0, 1)


def _gist(kind: str, name: str) -> str:
    """Without the word that most values of the kind share, such as "sleeve"."""
    shared = lexicon(kind).listed("heads")
    return " ".join(word for word in name.split() if key(word) not in shared) or name
