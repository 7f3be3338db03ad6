"""A trained model: factors, a popularity prior, and the ids that its rows belong to."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from graphrec.errors import InputError
from graphrec.model.factors import NOBODY, Factors
from graphrec.tensorfile import TensorFormat

MODEL_FILE = TensorFormat("model", version=1)
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Card:
    """What a model is, and how it did."""

    preset: str
    config: dict[str, Any]
    signals: list[str]  # What it learned from: photos, text, attributes, outfits, users, ...
    widths: dict[str, int]  # Each modality's columns in the factors.
    epochs: int
    validation: dict[str, dict[str, float]]  # By task, from before any refit.
    device: str
    trained_at: str
    notes: list[str]


@dataclass(frozen=True)
class Model:
    item_ids: list[str]
    user_ids: list[str]
    factors: Factors
    uses: np.ndarray  # [items + 1]: in how many outfits and users' histories each item is.
    prior: np.ndarray  # [items + 1]: the log of that, with recent uses counting for more.
    prior_weights: np.ndarray  # For queries without, and with, given items.
    card: Card

    def item_numbers(self, ids: Iterable[str]) -> np.ndarray:
        return np.array([self._item_numbers.get(item, NOBODY) for item in ids], dtype=np.int64)

    def user_numbers(self, ids: Iterable[str | None]) -> np.ndarray:
        return np.array([self._user_numbers.get(user, NOBODY) for user in ids], dtype=np.int64)

    def context_numbers(self, contexts: Sequence[Sequence[str]]) -> np.ndarray:
        numbers = np.full((len(contexts), max([1, *map(len, contexts)])), NOBODY)
        for row, context in zip(numbers, contexts, strict=True):
            row[: len(context)] = self.item_numbers(context)
        return numbers

    def score_pairs(self, users: np.ndarray, context: np.ndarray, items: np.ndarray) -> np.ndarray:
        """p [n] of each user [n] and context [n, c] for its own item [n], without the prior."""
        scores = np.empty(len(items), np.float32)
        for start in range(0, len(items), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            queries = self.factors.queries(
                users[part], context[part], self.factors.slots[items[part]]
            )
            scores[part] = self.factors.score_pairs(queries, users[part], items[part])
        return scores

    def score_all(self, users: np.ndarray, context: np.ndarray, items: np.ndarray) -> np.ndarray:
        """p [n, k] of each user [n] and context [n, c] for all the items [k], without the prior."""
        # The query depends on the wanted slot only through the mean over several given items.
        slots = self.factors.slots[items] * (context.shape[1] > 1)
        if not np.ptp(slots) if len(slots) else True:
            queries = self.factors.queries(
                users, context, np.full(len(users), slots.max(initial=0))
            )
            return self.factors.score_all(queries, users, items)
        scores = np.empty((len(users), len(items)), np.float32)
        for slot in np.unique(slots):
            scores[:, slots == slot] = self.score_all(users, context, items[slots == slot])
        return scores

    def prior_weight(self, users: np.ndarray, context: np.ndarray) -> np.ndarray:
        """[n]. With nobody and nothing to go on, popularity is all there is."""
        has_context = (context != NOBODY).any(1)
        weights = self.prior_weights[has_context.astype(int)]
        return np.where(has_context | (users != NOBODY), weights, np.float32(1))

    def list_scores(self, users: np.ndarray, context: np.ndarray, items: np.ndarray) -> np.ndarray:
        """[n, k]: what lists are ordered by."""
        scores = self.score_all(users, context, items)
        scores += self.prior_weight(users, context)[:, None] * self.prior[items]
        return scores

    def save(self, path: Path) -> None:
        entries = {field.name: getattr(self, field.name) for field in fields(self)}
        factors = {f"factors/{name}": table for name, table in vars(entries.pop("factors")).items()}
        MODEL_FILE.save(path, entries | factors | {"card": asdict(self.card)})

    @classmethod
    def load(cls, path: Path) -> "Model":
        entries = MODEL_FILE.load(path)
        try:
            factors = Factors(*(entries.pop(f"factors/{field.name}") for field in fields(Factors)))
            return cls(factors=factors, card=Card(**entries.pop("card")), **entries)
        except (KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged: it is not a whole model.") from error

    @cached_property
    def _item_numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.item_ids)}

    @cached_property
    def _user_numbers(self) -> dict[str | None, int]:
        return {user: number for number, user in enumerate(self.user_ids)}
