"""How alike two values of a kind are, without an LLM."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from PIL import ImageColor
from skimage.color import deltaE_ciede2000, rgb2lab

from graphrec.encode.features import Encoders
from graphrec.enrich.vocabulary import Value, closest_known

WEAKEST_EDGE = 0.4
MOST_NEIGHBORS = 12
_UNRELATED = 0.3  # The most that values of two families of the lexicon can score.
_SAME_FAMILY = 0.62  # The least that two of one family score: just enough to be called similar.
_VARIETY = 0.85
_COLOR_SCALE = 24.0  # The CIEDE2000 distance at which likeness falls to 1/e.
_CHANCE_COSINE = 0.6  # Any two short fashion phrases come about this close.
# These families gather values by their purpose, not by their looks.
_LOOSE_FAMILIES = ("prints", "textures", "trims", "fastenings", "belts and bows", "cut-outs",
                   "close sleeves", "open necks", "wraps", "knit textures")  # fmt: skip


def offline_similarity(values: pd.DataFrame, encoders: Encoders) -> pd.DataFrame:
    """Edges [kind, a, b, score] with a < b, from each value to its few most alike."""
    edges = []
    for kind, group in values.groupby("kind"):
        names = sorted(set(group["name"]))
        scores = likeness(str(kind), names, encoders)
        np.fill_diagonal(scores, 0)
        pairs = {
            (min(row, other), max(row, other))
            for row in range(len(names))
            for other in _nearest(scores[row])
        }
        edges += [
            (kind, names[a], names[b], round(float(scores[a, b]), 3)) for a, b in sorted(pairs)
        ]
    return pd.DataFrame(edges, columns=["kind", "a", "b", "score"]).astype({"score": float})


def likeness(kind: str, names: Sequence[str], encoders: Encoders) -> np.ndarray:
    """(names, names), symmetric, in [0, 1], with ones on the diagonal."""
    known = [closest_known(kind, name) for name in names]
    distinct = list(dict.fromkeys(value for value in known if value))
    placed = np.array([value is not None for value in known], bool)
    scores = np.zeros((len(names), len(names)), np.float32)
    if not placed.all():
        scores = _text_likeness(names, encoders)
    if distinct:
        rows = [distinct.index(value) for value in known if value]
        table = _color_likeness(distinct) if kind == "color" else _family_likeness(distinct)
        np.fill_diagonal(table, _VARIETY)
        scores[np.ix_(placed, placed)] = table.astype(np.float32)[np.ix_(rows, rows)]
    np.fill_diagonal(scores, 1)
    return scores


def lab(hexes: Sequence[str]) -> np.ndarray:
    """(colours, 3) in CIELAB."""
    return rgb2lab(np.array([ImageColor.getrgb(code) for code in hexes]) / 255)


def _nearest(scores: np.ndarray) -> np.ndarray:
    close = np.flatnonzero(scores >= WEAKEST_EDGE)
    return close[np.argsort(-scores[close], kind="stable")[:MOST_NEIGHBORS]]


def _same_family(values: Sequence[Value]) -> np.ndarray:
    families = np.array([value.family for value in values])
    return families[:, None] == families


def _family_likeness(values: Sequence[Value]) -> np.ndarray:
    loose = np.array([value.family in _LOOSE_FAMILIES for value in values])
    return _same_family(values) * np.where(loose, WEAKEST_EDGE, 0.7)


def _color_likeness(values: Sequence[Value]) -> np.ndarray:
    points = lab([value.hex or "black" for value in values])
    first, second = np.broadcast_arrays(points[:, None], points[None])
    # Textile practice counts lightness half.
    distance = deltaE_ciede2000(first, second, kL=2)
    scores = np.minimum(np.exp(-(distance + distance.T) / 2 / _COLOR_SCALE), _VARIETY)
    visible = np.array([bool(value.hex) for value in values])
    # Shoppers see navy as a blue and not as a black, though it is nearer to black.
    return np.where(_same_family(values), 0.25 + 0.7 * scores, 0.7 * scores) * np.outer(
        visible, visible
    )


def _text_likeness(names: Sequence[str], encoders: Encoders) -> np.ndarray:
    vectors = encoders.text_vectors(names)
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    cosines = vectors @ vectors.T
    return np.clip((np.minimum(cosines, cosines.T) - _CHANCE_COSINE) / (1 - _CHANCE_COSINE), 0, 1)
