"""How well pieces suit each other and a user: the model's view and the stylist's, on one scale.

The model is trained to order candidates within a slot, so its scores for different pairs of
slots have arbitrary offsets. Here fit is 0 for a random pair, in units of its spread.
"""

import numpy as np

from graphrec.looks.stylist import Stylist
from graphrec.model.evidence import one_hot, shares
from graphrec.model.factors import NOBODY, OUTFIT
from graphrec.model.model import Model

BLANK = -1  # In a look, a place that is left empty.

_SAMPLE, _PAIRED = 4_000, 400
# Where the model knows both pieces from outfits, or only from orders. Otherwise it is 1.
_SAY_BESIDE_OUTFITS, _SAY_BESIDE_ORDERS = 0.3, 0.8
_POPULARITY = 0.3  # Its weight beside fit and taste, which each have 1.
_DOUBT = 2.0
_CLASH = 2.0  # What a clash costs each of its pieces.


class Scoring:
    """Pieces are known by their place on the shelf."""

    def __init__(self, model: Model, numbers: np.ndarray, stylist: Stylist) -> None:
        self.stylist, self._numbers, self._factors = stylist, numbers, model.fit_factors
        self.learned = bool({"outfits", "orders"} & {*model.card.signals})
        self._say = _SAY_BESIDE_OUTFITS if "outfits" in model.card.signals else _SAY_BESIDE_ORDERS
        self._slots = np.where(numbers == NOBODY, OUTFIT, self._factors.slots[numbers])
        self._worn = (model.uses[numbers] > 0) & self.learned
        # What speaks for a piece whoever asks: that it is popular, and that one knows what it is.
        self.standing = _POPULARITY * self._standardised(model.prior[numbers])
        self.standing[stylist.doubtful & ~self._worn] -= _DOUBT
        known = np.flatnonzero(numbers != NOBODY)
        sample = np.random.default_rng(0).permutation(known)[:_SAMPLE]
        members = shares(one_hot(self._slots[sample, None], OUTFIT + 1).T.tocsr())
        means = members @ self._factors.items[numbers[sample]]
        self._offsets, self._spread = (means * self._factors.fit_weights) @ means.T, 1.0
        paired = sample[:_PAIRED]
        apart = self._slots[paired, None] != self._slots[paired]
        if apart.any():
            self._spread = float(self._fit(paired, paired)[apart].std()) or 1.0

    def accord(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """[these, those]: how well each pair goes together."""
        fit = self._fit(these, those)
        if not self.learned:  # Mere likeness: some is good, and more is not better.
            fit = np.tanh(fit / 2)
        trusted = self._worn[these, None] & self._worn[those]
        say = np.where(trusted, np.float32(self._say), np.float32(1))
        return fit + say * self.stylist.opinions(these, those)

    def taste(self, model: Model, user: int) -> np.ndarray:
        """[places]: how much a user likes each piece, by a model that knows them."""
        if user == NOBODY:
            return np.zeros(len(self._numbers), np.float32)
        factors = model.factors
        query = factors.queries(np.array([user]), np.array([[NOBODY]]), np.array([0]))
        liking = factors.items @ query.vectors[0] + factors.item_bias
        return self._standardised(liking[self._numbers])

    def says(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """[these, those]: the weight of each of these in the fit of each of those."""
        return self._factors.slot_weights[self._slots[these]].take(self._slots[those], axis=1)

    def as_sets(self, looks: np.ndarray) -> np.ndarray:
        """[looks]: GRCN's compatibility of each whole set of places; 0 for other models."""
        numbers = np.where(looks == BLANK, NOBODY, self._numbers[looks])
        attention, values = self._factors.set_attention[numbers], self._factors.set_values[numbers]
        return ((attention * values).sum(1) / (attention.sum(1) + 1e-12)).sum(1) / self._spread

    def _fit(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        vectors, numbers = self._factors.items, self._numbers[those]
        weighted = vectors[self._numbers[these]] * self._factors.fit_weights
        # For much of the catalogue, multiplying by all of it is quicker than gathering the rows.
        if 4 * len(those) > len(vectors):
            products = np.stack([(vectors @ row)[numbers] for row in weighted])
        else:
            products = weighted @ vectors[numbers].T
        offsets = self._offsets[self._slots[these]].take(self._slots[those], axis=1)
        return (products - offsets) / self._spread

    def _standardised(self, values: np.ndarray) -> np.ndarray:
        """Less each slot's mean, over the spread that remains."""
        means = np.bincount(self._slots, values) / np.bincount(self._slots).clip(1)
        centred = (values - means[self._slots]).astype(np.float32)
        spread = centred.std() if len(centred) else 0
        return centred / spread if spread > 1e-6 else np.zeros_like(centred)


class Pool:
    """A few pieces, with every pair scored. Looks are rows of their numbers, padded with BLANK."""

    def __init__(self, scoring: Scoring, places: np.ndarray, appeal: np.ndarray) -> None:
        """`appeal` [places]: what each piece adds by itself."""
        self.places, self._scoring = np.append(places, BLANK), scoring
        self.appeal = np.append(appeal, np.float32(0))
        self.accord = with_blank(scoring.accord(places, places))
        self.clashes = with_blank(scoring.stylist.clashes(places, places))
        self._says = with_blank(scoring.says(places, places))
        for table in (self.clashes, self._says):
            np.fill_diagonal(table, 0)

    def suits(self, looks: np.ndarray) -> np.ndarray:
        """[looks, pieces]: how well each piece suits the others in its look, and the user."""
        pairs = looks[:, :, None], looks[:, None, :]
        says = self._says[pairs]
        fit = (says * self.accord[pairs]).sum(1) / (says.sum(1) + 1e-12)
        return fit - _CLASH * self.clashes[pairs].any(1) + self.appeal[looks]

    def scores(self, looks: np.ndarray) -> np.ndarray:
        """[looks]: the mean of those, with the compatibility of the set."""
        pieces = self.suits(looks).sum(1) / (looks != BLANK).sum(1)
        return pieces + self._scoring.as_sets(self.places[looks])


def suits_beside(scoring: Scoring, rest: np.ndarray, places: np.ndarray) -> np.ndarray:
    """[places]: `Pool.suits` of each piece if it joined the rest, without its appeal."""
    says = scoring.says(rest, places)
    fit = (says * scoring.accord(rest, places)).sum(0) / (says.sum(0) + 1e-12)
    return fit - _CLASH * scoring.stylist.clashes(rest, places).any(0)


def with_blank(table: np.ndarray) -> np.ndarray:
    """With a last row and column of zeros, which BLANK picks."""
    padded = np.zeros((len(table) + 1, len(table) + 1), table.dtype)
    padded[:-1, :-1] = table
    return padded
