"""A group of items that spreads over categories, slots and a user's several tastes."""

import numpy as np
import scipy.sparse as sparse

from graphrec.model.activity import Activity
from graphrec.model.factors import NOBODY
from graphrec.model.ranking import Ranked, rank
from graphrec.recommend.choosing import Order, Pool
from graphrec.recommend.steps import Askers, Steps

_TASTES, _RECENT = 3, 30
_LOOKED_AT = 150  # Of each taste's list.
# A candidate is worth −log(its rank in a taste's list), less this for each earlier pick that
# shares its category, slot or taste. So a category comes twice only if the next is 100 ranks down.
_CATEGORY, _SLOT, _TASTE = np.log(100), np.log(3), np.log(3)


def varied_order(steps: Steps, askers: Askers) -> Order:
    """Orders for one user."""
    shelf, model, users = steps.shelf, askers.model, askers.numbers
    if len(tastes := _tastes(steps, askers.activities[0])) > 1:
        # Each taste stands as a user of its own.
        names = [*askers.ids, *(f"{askers.ids[0]} {n}" for n in range(len(tastes)))]
        model = steps.model.knowing(names, [*askers.activities, *tastes])
        users = model.user_numbers(names)

    def order(_: np.ndarray, pool: Pool, barred: sparse.csr_array, k: int) -> Ranked:
        barred, no_context = barred[np.zeros(len(users), int)], np.full((len(users), 1), NOBODY)
        lists = rank(model, users, no_context, pool.numbers, barred, max(k, _LOOKED_AT)).places
        taste, ranks = np.nonzero(lists >= 0)
        positions = lists[taste, ranks]
        places = pool.places[positions]
        categories, slots = shelf.category_numbers[places], shelf.slots[places]
        worth, picks, scores = -np.log1p(ranks), [], []
        for _pick in range(min(k, len(np.unique(positions)))):
            picks.append(best := worth.argmax())
            scores.append(worth[best])
            worth -= _CATEGORY * (categories == categories[best]) + _SLOT * (slots == slots[best])
            worth -= _TASTE * (taste == taste[best])
            worth[positions == positions[best]] = -np.inf
        return Ranked(positions[None, np.array(picks, int)], np.array([scores]))

    return order


def _tastes(steps: Steps, activity: Activity | None) -> list[Activity]:
    """The user's recent choices, parted around those that are least alike."""
    if activity is None:
        return []
    chosen = dict.fromkeys([*activity.bought[::-1], *activity.liked[::-1], *activity.viewed[::-1]])
    disliked = set(activity.disliked)
    ids = np.array([item for item in chosen if item not in disliked][:_RECENT], object)
    numbers = steps.model.item_numbers(ids)
    ids, numbers = ids[numbers != NOBODY], numbers[numbers != NOBODY]
    if len(ids) < 2:
        return []
    alike, centres = steps.likeness.of(numbers, numbers), [0]
    while len(centres) < min(_TASTES, len(ids)):
        centres.append(int(alike[centres].max(0).argmin()))
    nearest = alike[centres].argmax(0)
    groups = (ids[nearest == n].tolist() for n in np.unique(nearest))
    # `returned` keeps it from starting at a trained user's vector.
    return [Activity(group[::-1], disliked=activity.disliked, returned=True) for group in groups]
