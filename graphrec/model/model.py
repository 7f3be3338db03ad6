"""A trained model: factors, a popularity prior, and the ids that its rows belong to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from graphrec.errors import InputError
from graphrec.model.card import MODEL_FILE, Card
from graphrec.model.evidence import Evidence
from graphrec.model.factors import NOBODY, OUTFIT, Factors
from graphrec.model.ranker import Ranker

TASKS = ("for_user", "goes_with", "outfits")  # The kinds of list that are learned.
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Model:
    item_ids: list[str]
    outfit_ids: list[str]  # The candidates after the items; none unless users react to outfits.
    user_ids: list[str]
    factors: Factors
    uses: np.ndarray  # [candidates + 1]: in how many outfits and users' histories each is.
    prior: np.ndarray  # [candidates + 1]: the log of that, with recent uses counting for more.
    prior_weights: dict[str, float]  # By task; 1 for one that is not named.
    card: Card
    evidence: Evidence | None = None
    rankers: dict[str, Ranker] = field(default_factory=dict)  # For the tasks where one paid.

    def item_numbers(self, ids: Iterable[str]) -> np.ndarray:
        return np.array([self._item_numbers.get(item, NOBODY) for item in ids], dtype=np.int64)

    def outfit_numbers(self, ids: Iterable[str]) -> np.ndarray:
        numbers = {outfit: n for n, outfit in enumerate(self.outfit_ids, len(self.item_ids))}
        return np.array([numbers.get(outfit, NOBODY) for outfit in ids], dtype=np.int64)

    def user_numbers(self, ids: Iterable[str | None]) -> np.ndarray:
        return np.array([self._user_numbers.get(user, NOBODY) for user in ids], dtype=np.int64)

    def context_numbers(self, contexts: Sequence[Sequence[str]]) -> np.ndarray:
        return padded(list(map(self.item_numbers, contexts)), max([1, *map(len, contexts)]))

    def score_pairs(self, users: np.ndarray, context: np.ndarray, items: np.ndarray) -> np.ndarray:
        """p [n] of each user [n] and context [n, c] for its own item [n], without the prior."""
        scores = np.empty(len(items), np.float32)
        for start in range(0, len(items), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            queries = self.factors.queries(
                users[part], context[part], self.factors.slots[items[part]]
            )
            scores[part] = self.factors.score_pairs(queries, items[part])
        return scores

    def score_all(self, users: np.ndarray, context: np.ndarray, items: np.ndarray) -> np.ndarray:
        """p [n, k] of each user [n] and context [n, c] for all the items [k], without the prior."""
        # The query depends on the wanted slot only through the mean over several given items.
        slots = self.factors.slots[items] * (context.shape[1] > 1)
        if not np.ptp(slots) if len(slots) else True:
            queries = self.factors.queries(
                users, context, np.full(len(users), slots.max(initial=0))
            )
            return self.factors.score_all(queries, items)
        scores = np.empty((len(users), len(items)), np.float32)
        for slot in np.unique(slots):
            scores[:, slots == slot] = self.score_all(users, context, items[slots == slot])
        return scores

    def tasks(self, users: np.ndarray, context: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """What kind of list each query [n] asks for, given the last of its candidates."""
        kinds = {
            "goes_with": (context != NOBODY).any(1),
            "popular": users == NOBODY,
            "outfits": self.factors.slots[candidates] == OUTFIT,
        }
        return np.select(list(kinds.values()), list(kinds), "for_user")

    def prior_weight(self, tasks: np.ndarray) -> np.ndarray:
        return np.array([self.prior_weights.get(task, 1) for task in tasks], np.float32)

    def list_scores(self, users: np.ndarray, context: np.ndarray, items: np.ndarray) -> np.ndarray:
        """[n, k]: the first stage of a list."""
        scores = self.score_all(users, context, items)
        weights = self.prior_weight(self.tasks(users, context, np.full(len(users), items.max())))
        scores += weights[:, None] * self.prior[items]
        return scores

    def save(self, path: Path) -> None:
        entries = {part.name: getattr(self, part.name) for part in fields(self)}
        parts = {
            "factors": vars(entries.pop("factors")),
            "evidence": evidence.arrays() if (evidence := entries.pop("evidence")) else {},
            **{f"ranker {task}": asdict(ranker) for task, ranker in entries.pop("rankers").items()},
        }
        entries |= {f"{part}:{k}": v for part, named in parts.items() for k, v in named.items()}
        MODEL_FILE.save(path, entries | {"card": asdict(self.card)})

    @classmethod
    def load(cls, path: Path) -> "Model":
        parts: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, entry in MODEL_FILE.load(path).items():
            part, _, name = key.rpartition(":")
            parts[part][name] = entry
        try:
            return cls(
                card=Card(**parts[""].pop("card")),
                factors=Factors(**parts["factors"]),
                evidence=Evidence.from_arrays(parts["evidence"]) if "evidence" in parts else None,
                rankers={
                    p.split()[1]: Ranker(**parts[p]) for p in parts if p.startswith("ranker ")
                },
                **parts[""],
            )
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged: it is not a whole model.") from error

    @cached_property
    def _item_numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.item_ids)}

    @cached_property
    def _user_numbers(self) -> dict[str | None, int]:
        return {user: number for number, user in enumerate(self.user_ids)}


def padded(rows: Sequence[np.ndarray], width: int) -> np.ndarray:
    """[len(rows), width]: each row cut to the width, or filled up with NOBODY."""
    table = np.full((len(rows), width), NOBODY)
    for filled, row in zip(table, rows, strict=True):
        filled[: len(row)] = row[:width]
    return table
