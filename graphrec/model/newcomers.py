"""Items that arrived after a model was trained, as more rows of that model.

Their rows are those that training gives an item with no history, so the rankers know their kind.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from graphrec.model.evidence import Matrix
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.tensorfile import TensorFormat

NEWCOMERS_FILE = TensorFormat("newcomers", version=1)


@dataclass(frozen=True)
class Newcomers:
    ids: list[str]
    rows: dict[str, np.ndarray]  # By the name of the factors' or the evidence's table.

    def save(self, path: Path, catalog: object) -> None:
        """`catalog` marks the state of the catalogue that they are of."""
        NEWCOMERS_FILE.save(path, {"ids": self.ids, "catalog": catalog, **self.rows})

    @classmethod
    def load(cls, path: Path) -> "Newcomers":
        rows = NEWCOMERS_FILE.load(path)
        del rows["catalog"]
        return cls(rows.pop("ids"), rows)

    def added_to(self, model: Model) -> Model:
        count = len(self.ids)

        def longer(table: np.ndarray, name: str = "") -> np.ndarray:
            rows = self.rows.get(name, table[[NOBODY] * count])
            return np.concatenate([table[:NOBODY], rows, table[NOBODY:]], dtype=table.dtype)

        def tables(owner: object, *names: str) -> dict[str, np.ndarray]:
            return {name: longer(getattr(owner, name), name) for name in names}

        def wider(matrix: Matrix, more_rows: int = 0) -> Matrix:
            matrix = matrix.copy()
            matrix.resize(matrix.shape[0] + more_rows, matrix.shape[1] + count)
            return matrix

        factors, evidence, visits = model.factors, model.evidence, model.visits
        history = None if model.history is None else wider(model.history)
        by_candidate = ("items", "item_bias", "slots", "set_attention", "set_values")
        return replace(
            model,
            new_item_ids=self.ids,
            factors=replace(factors, **tables(factors, *by_candidate)),
            uses=longer(model.uses),
            prior=longer(model.prior),
            history=history,
            evidence=evidence
            and replace(
                evidence,
                together=wider(evidence.together, count),
                **tables(evidence, "groups", "facts", "diffusion"),
            ),
            visits=visits
            and replace(visits, items=longer(visits.items), followed=longer(visits.followed)),
        )
