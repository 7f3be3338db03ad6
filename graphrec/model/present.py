"""A model's users as they are now: what they have done since it was trained moves their taste."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from graphrec.model.activity import Activity
from graphrec.model.evidence import of_rows, row_of
from graphrec.model.factors import NOBODY

if TYPE_CHECKING:
    from graphrec.model.model import Model


class _News(NamedTuple):
    """What the model has not learned of a user: strengths by candidate."""

    liked: dict[int, float]
    disliked: dict[int, float]


def changes(
    model: "Model", users: Sequence[str | None], activities: Sequence[Activity | None]
) -> dict[str, Any]:
    """The attributes in which a view for just these users differs; none if it would not."""
    trained = model.user_numbers(users)
    numbers = np.where([not a or a.returned for a in activities], NOBODY, trained)
    news = [_news(model, *asker) for asker in zip(numbers.tolist(), activities, strict=True)]
    moved = np.array([*map(any, news), False])
    if not moved.any() and (numbers == trained).all():
        return {}
    rows = np.append(numbers, NOBODY)
    vectors, history = model.factors.users[rows], model.history
    if model.tastes and history is not None:
        then = history[rows]
        liked, disliked = (
            of_rows([(list(row), list(row.values())) for row in side], len(model.prior))
            for side in zip(*news, _News({}, {}), strict=True)
        )
        history = then.maximum(liked)
        history -= history * disliked
        vectors += model.tastes.shift(model.factors.items, then, history, disliked)
        vectors[moved & (rows == NOBODY)] += model.tastes.average
    return {
        "user_ids": users,
        "_user_numbers": {user: n for n, user in enumerate(users) if moved[n] or rows[n] != NOBODY},
        "factors": replace(model.factors, users=vectors, user_bias=model.factors.user_bias[rows]),
        "history": history,
    }


def _news(model: "Model", user: int, activity: Activity | None) -> _News:
    if not (activity and model.tastes and model.history is not None):
        return _News({}, {})
    chosen, strengths = row_of(model.history, user)
    learned = dict(zip(chosen.tolist(), strengths.tolist(), strict=True))
    if model.pieces is not None:  # An activity names an outfit by its pieces.
        for outfit in chosen[chosen >= len(model.item_ids)].tolist():
            learned |= dict.fromkeys(row_of(model.pieces, outfit)[0].tolist(), 1.0)
    now = activity.strengths()
    liked = zip(model.item_numbers(now).tolist(), now.values(), strict=True)
    return _News(
        {item: s for item, s in liked if item != NOBODY and s > learned.get(item, 0) + 1e-6},
        {item: 1.0 for item in model.item_numbers(activity.disliked).tolist() if item != NOBODY},
    )
