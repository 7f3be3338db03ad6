"""Negatives: items of the wanted slot that are not known to go with the row."""

import numpy as np
import pandas as pd
import scipy.sparse as sparse

from graphrec.model.factors import NOBODY, OUTFIT
from graphrec.train.examples import Examples

ANY_ITEM = OUTFIT + 1  # What a row without context wants, unless it wants an outfit.


def wanted_groups(examples: Examples, slots: np.ndarray) -> np.ndarray:
    wanted = slots[examples.target]
    return np.where(examples.has_context | (wanted == OUTFIT), wanted, ANY_ITEM)


def in_group(slots: np.ndarray, group: int) -> np.ndarray:
    return slots != OUTFIT if group == ANY_ITEM else slots == group


def rows_by_task(examples: Examples, slots: np.ndarray) -> dict[str, np.ndarray]:
    """The validation rows of each kind of list."""
    # Without a context, a user with no earlier rows can only be given bestsellers.
    personal = np.isin(examples.user, examples.user[~examples.valid]) & ~examples.has_context
    is_outfit = slots[examples.target] == OUTFIT
    tasks = {
        "for_user": personal & ~is_outfit,
        "goes_with": examples.has_context,
        "outfits": personal & is_outfit,
    }
    return {task: np.flatnonzero(rows & examples.valid) for task, rows in tasks.items()}


class KnownPositives:
    """For each row, the items that came with the same context or, lacking one, the same user."""

    def __init__(self, examples: Examples, item_count: int) -> None:
        users = examples.user.max(initial=0) + 1
        contexts = pd.DataFrame(np.sort(examples.context, axis=1))
        context_keys = users + contexts.groupby(list(contexts)).ngroup().to_numpy()
        self.keys = np.where(examples.has_context, context_keys, examples.user)
        personal, (rows, places) = examples.user != NOBODY, np.nonzero(examples.context != NOBODY)
        keys = np.concatenate([self.keys, examples.user[personal], self.keys[rows]])
        items = np.concatenate(
            [examples.target, examples.target[personal], examples.context[rows, places]]
        )
        shape = (keys.max(initial=0) + 1, item_count)
        self.by_key = sparse.csr_array((np.ones(len(keys), bool), (keys, items)), shape)

    def allowed(self, rows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Whether each of the candidates [k] may be a negative for each of the rows [n]."""
        return ~self.by_key[self.keys[rows]][:, candidates].toarray()
