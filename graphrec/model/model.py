"""A trained model: factors, a popularity prior, and the ids that its rows belong to."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from graphrec.errors import InputError
from graphrec.model.activity import Activity, TasteMap
from graphrec.model.card import MODEL_FILE, Card
from graphrec.model.evidence import Evidence, Matrix
from graphrec.model.factors import NOBODY, OUTFIT, Factors, products
from graphrec.model.present import changes
from graphrec.model.ranker import Ranker
from graphrec.model.sketch import Sketch
from graphrec.model.storage import flattened, nested
from graphrec.model.visits import VisitFactors
from graphrec.model.walks import Walks

TASKS = ("for_user", "goes_with", "outfits", "next")  # The kinds of list that are learned.
_PAIRS_AT_ONCE = 4096
_PARTS = {
    "card": Card,
    "factors": Factors,
    "tastes": TasteMap,
    "evidence": Evidence,
    "sketch": Sketch,
    "visits": VisitFactors,
}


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
    graph_fit: float = 1.0  # The graph branch's weight in fit alone, against that in lists.
    history: Matrix | None = None  # [users + 1, candidates + 1]: how much each user chose each.
    pieces: Matrix | None = None  # [candidates + 1, same]: each outfit's items, if it is one.
    tastes: TasteMap | None = None
    evidence: Evidence | None = None
    rankers: dict[str, Ranker] = field(default_factory=dict)  # For the tasks where one paid.
    sketch: Sketch | None = None
    visits: VisitFactors | None = None
    towers: dict[str, np.ndarray] = field(default_factory=dict)  # Weights, to encode new items.
    value_ids: list[str] = field(default_factory=list)  # The attribute values that they know.
    new_item_ids: list[str] = field(default_factory=list)  # The last candidates: see newcomers.py.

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
        personal = np.where(self.factors.slots[candidates] == OUTFIT, "outfits", "for_user")
        with_nothing_given = np.where(users == NOBODY, "popular", personal)
        return np.where((context != NOBODY).any(1), "goes_with", with_nothing_given)

    def prior_weight(self, tasks: Iterable[str]) -> np.ndarray:
        weights = self.prior_weights | {"fit": 0}
        return np.array([weights.get(task, 1) for task in tasks], np.float32)

    def list_scores(
        self, users: np.ndarray, context: np.ndarray, items: np.ndarray, task: str = ""
    ) -> np.ndarray:
        """[n, k]: the first stage of a list, for all the items [k]."""
        if task == "next" and self.visits:
            scores = np.concatenate([self.visits.score(row[None], items) for row in context])
        else:
            scores = self.score_all(users, context, items)
        tasks = [task] if task else self.tasks(users, context, items.max())
        scores += self.prior_weight(tasks)[:, None] * self.prior[items]
        return scores

    def rough_scores(
        self, users: np.ndarray, context: np.ndarray, items: np.ndarray, task: str
    ) -> np.ndarray:
        """Near enough to `list_scores` to draw up a shortlist."""
        if not self.sketch or (task == "next" and self.visits):
            return self.list_scores(users, context, items, task)
        queries = self.factors.queries(users, context, self.factors.slots[items[:1]])
        extras = [users != NOBODY, self.prior_weight([task] * len(users))]
        short = np.column_stack([queries.vectors @ self.sketch.of_queries, *extras])
        return products(short, self._tables.sketched, items)

    def own_scores(
        self, users: np.ndarray, context: np.ndarray, items: np.ndarray, task: str
    ) -> np.ndarray:
        """[n, m]: the first stage of a list, for each query's own items [n, m]."""
        priors = self.prior_weight([task]) * self.prior[items]
        if task == "next" and self.visits:
            return priors + self.visits.score(context, items)
        factors = self.fit_factors if task == "fit" else self.factors
        slots = factors.slots[items] * (context.shape[1] > 1)
        for slot in set(slots.ravel().tolist()):
            queries = factors.queries(users, context, np.array([slot]))
            priors += factors.score_own(queries, items) * (slots == slot)
        return priors

    def knowing(
        self, users: Sequence[str | None], activities: Sequence[Activity | None]
    ) -> "Model":
        """A view for just these users, with their taste as of now. None marks an unknown user."""
        if not (changed := changes(self, users, activities)):
            return self
        view = copy.copy(self)  # Unlike `replace`, this keeps the numbering of the items.
        vars(view).update(changed, _tables=self._tables)
        return view

    @property
    def fit_factors(self) -> Factors:
        """For judging how well pieces go together, with no list to fill."""
        weights = self.factors.fit_weights.copy()
        weights[self.card.blocks.get("graph", slice(0))] *= self.graph_fit
        return replace(self.factors, fit_weights=weights)

    @property
    def walks(self) -> Walks:
        return self._tables.walks

    def save(self, path: Path) -> None:
        entries = flattened("", replace(self, card=asdict(self.card)))  # type: ignore[arg-type]
        MODEL_FILE.save(path, entries)

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            parts = nested(MODEL_FILE.load(path))
            parts["rankers"] = {task: Ranker(**one) for task, one in parts["rankers"].items()}
            return cls(**parts | {n: kind(**parts[n]) for n, kind in _PARTS.items() if parts[n]})
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged: it is not a whole model.") from error

    @cached_property
    def _tables(self) -> "_Tables":
        return _Tables(self)

    @cached_property
    def _item_numbers(self) -> dict[str, int]:
        first_new = len(self.item_ids) + len(self.outfit_ids)
        trained, new = enumerate(self.item_ids), enumerate(self.new_item_ids, first_new)
        return {item: number for part in (trained, new) for number, item in part}

    @cached_property
    def _user_numbers(self) -> dict[str | None, int]:
        return {user: number for number, user in enumerate(self.user_ids)}


class _Tables:
    """What takes long to work out, shared by a model and its views."""

    def __init__(self, model: Model) -> None:
        self._model = copy.copy(model)

    @cached_property
    def walks(self) -> Walks:
        assert self._model.evidence
        return Walks(self._model.evidence, self._model.history)

    @cached_property
    def sketched(self) -> np.ndarray:
        """[candidates + 1, short vector, bias and prior]"""
        model = self._model
        assert model.sketch
        short = model.factors.items @ model.sketch.of_items
        return np.column_stack([short, model.factors.item_bias, model.prior])


def padded(rows: Sequence[np.ndarray], width: int) -> np.ndarray:
    """[len(rows), width]: each row cut to the width, or filled up with NOBODY."""
    table = np.full((len(rows), width), NOBODY)
    for filled, row in zip(table, rows, strict=True):
        filled[: len(row)] = row[:width]
    return table
