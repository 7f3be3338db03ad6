"""Which items a classifier learns a kind from, which it answers for, and what it sees of them."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from graphrec.encode.features import Encoders
from graphrec.encode.palette import palette_vectors
from graphrec.enrich.offline.classifier import Classifier, familiar, trusted
from graphrec.enrich.offline.color import name_colors
from graphrec.enrich.vocabulary import family_of, lexicon
from graphrec.enrich.words import words

_FEWEST_PRODUCTS = 20
_FEWEST_IN_SLOT = 5
_MOST_EXAMPLES = 3000  # The work grows with their cube.
_LEAST_COLOR_ACCURACY = 0.7
_MOST_NAMES = 200
_COMPONENTS = 64
_TEXT_COLUMNS = ("title", "category", "description", "details")
_TEXT_LENGTH = 300

# How much each view of an item counts in the distance between two.
_COLOR_VIEWS = {"palette": 0.55, "photo": 0.14, "words": 0.07, "labels": 0.08}
_PHOTO_VIEWS = {"palette": 0.1, "photo": 0.4, "words": 0.2, "labels": 0.05}
_TEXT_VIEWS = {"words": 0.7, "labels": 0.05}


class Learner:
    def __init__(self, items: pd.DataFrame, labels: pd.DataFrame, encoders: Encoders) -> None:
        """`labels` has a column of the catalogue's values for each kind, "" where it has none."""
        # Sorted by a hash, so that any first rows are a fair sample, whatever the order given.
        order = np.argsort(pd.util.hash_array(items.index.to_numpy(object)))
        self._items, self._labels = items.iloc[order], labels.iloc[order]
        self._encoders = encoders

    def fill(self, kind: str, wanted: pd.Index) -> pd.Series:
        """Names by item id, for those of the wanted items that can be given one safely."""
        items = self._items
        labelled, is_wanted = self._labels[kind] != "", items.index.isin(wanted)
        pictured = items["photo"] != ""
        if kind == "color":
            return self._answer(kind, labelled & pictured, is_wanted & pictured, _COLOR_VIEWS)
        is_wanted = is_wanted & (
            labelled.groupby(items["slot"]).transform("sum") >= _FEWEST_IN_SLOT
        )
        written = (items[list(_TEXT_COLUMNS)] != "").any(axis=1)
        by_photo = self._answer(kind, labelled & pictured, is_wanted & pictured, _PHOTO_VIEWS)
        by_text = self._answer(
            kind, labelled & written, is_wanted & written & ~pictured, _TEXT_VIEWS
        )
        return pd.concat([by_photo, by_text])

    def _answer(
        self, kind: str, labelled: pd.Series, wanted: pd.Series, views: dict[str, float]
    ) -> pd.Series:
        common = self._labels[kind][labelled].value_counts().index[:_MOST_NAMES]
        examples = self._items[labelled & self._labels[kind].isin(common)][:_MOST_EXAMPLES]
        others = self._items[wanted]
        products = examples["product_id"].where(examples["product_id"] != "", examples.index)
        if others.empty or len(common) < 2 or products.nunique() < _FEWEST_PRODUCTS:
            return pd.Series(dtype=str)

        features = self._features(kind, pd.concat([examples, others]), len(examples), views)
        seen, unseen = features[: len(examples)], features[len(examples) :]
        names = self._labels[kind][examples.index].to_numpy(str)
        model = Classifier(seen, names, _color_families(names) if kind == "color" else names)
        held_out, answers = model.held_out(products.to_numpy()), model.predict(unseen)
        if kind == "color":
            safe = self._improves_on_photo(held_out, examples, others)
        else:
            safe = trusted(answers, held_out)
        return answers["name"].set_axis(others.index)[safe & familiar(seen, unseen)]

    def _improves_on_photo(
        self, held_out: pd.DataFrame, examples: pd.DataFrame, others: pd.DataFrame
    ) -> np.ndarray:
        """Where the classifier may overrule the photo: if it is better, in families it has seen."""
        for_examples, for_others = (
            _color_families(name_colors(self._palettes(part))[0]) for part in (examples, others)
        )
        truth = held_out["truth"].to_numpy(str)
        to_beat = max((for_examples == truth).mean(), _LEAST_COLOR_ACCURACY)
        # A shop's own name, such as "Atlantic", stands for the family that its photos show.
        placed = np.isin(truth, [value.family for value in lexicon("color").labels.values()])
        taught = np.where(placed, truth, for_examples)
        return (held_out["right"].mean() > to_beat) & np.isin(for_others, taught)

    def _palettes(self, items: pd.DataFrame) -> np.ndarray:
        return palette_vectors(self._encoders, items["photo"].tolist())

    def _features(
        self, kind: str, items: pd.DataFrame, examples: int, views: dict[str, float]
    ) -> np.ndarray:
        """(items, width). The first `examples` rows are the labelled ones."""
        read = {
            "palette": lambda: _standardized(self._palettes(items)),
            "photo": lambda: _photo_components(
                self._encoders.photo_vectors(items["photo"].tolist())
            ),
            "words": lambda: _topics(items),
            "labels": lambda: _one_hot(self._labels.loc[items.index].drop(columns=kind), examples),
        }
        parts = [np.sqrt(weight) * _unit_spread(read[view]()) for view, weight in views.items()]
        return np.concatenate(parts, axis=1, dtype=np.float32)


def _color_families(names: np.ndarray) -> np.ndarray:
    return np.array([family_of("color", name) for name in names.tolist()])


def _unit_spread(vectors: np.ndarray) -> np.ndarray:
    centered = vectors - vectors.mean(axis=0)
    return centered / max(np.sqrt(np.square(centered).sum(axis=1).mean()), 1e-6)


def _standardized(vectors: np.ndarray) -> np.ndarray:
    return vectors / (vectors.std(axis=0) + 1e-3)


def _photo_components(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    if min(vectors.shape) <= _COMPONENTS or not np.ptp(vectors[:_MOST_EXAMPLES], axis=0).any():
        return vectors
    return PCA(_COMPONENTS, random_state=0).fit(vectors[:_MOST_EXAMPLES]).transform(vectors)


def _topics(items: pd.DataFrame) -> np.ndarray:
    """Word counts stand in for the text encoder, which would take minutes on a large catalogue."""
    first, *rest = (items[column].str[:_TEXT_LENGTH] for column in _TEXT_COLUMNS)
    codes, distinct = pd.factorize(first.str.cat(rest, sep=" "))
    # The marker keeps the vocabulary from being empty.
    counts = TfidfVectorizer(analyzer=lambda text: [*words(text), ""]).fit_transform(distinct)
    if counts.shape[1] <= _COMPONENTS:
        return counts.toarray()[codes]
    svd = TruncatedSVD(_COMPONENTS, random_state=0)
    with np.errstate(invalid="ignore", divide="ignore"):  # One text has no variance to explain.
        return svd.fit(counts[: 4 * _MOST_EXAMPLES]).transform(counts)[codes]


def _one_hot(labels: pd.DataFrame, examples: int) -> np.ndarray:
    """Other kinds' labels help (a melange is seldom black) if both sides mostly have them."""
    given = labels != ""
    usable = (given[:examples].mean() > 0.8) & (given[examples:].mean() > 0.8)
    columns = [
        labels[kind] == name
        for kind in labels.columns[usable]
        for name in labels[kind].value_counts().index[:_COMPONENTS]
    ]
    return np.array(columns, np.float32).reshape(len(columns), len(labels)).T
