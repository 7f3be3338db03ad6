"""The result of an evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from graphrec.evaluate.held_out import Field
from graphrec.metrics import Figure, summarize
from graphrec.model.factors import NOBODY

# For each system, each metric's value in each row.
Values = Mapping[str, Mapping[str, np.ndarray]]

_METRICS_OF_PARTS = ("auc", "fitb")


@dataclass(frozen=True)
class Task:
    name: str
    rows: int
    figures: dict[str, dict[str, Figure]]  # By metric, then by system.
    parts: list["Task"] = field(default_factory=list)  # The same for new items, repeats, ...


@dataclass(frozen=True)
class Evaluation:
    model: int
    tasks: list[Task]
    validation: dict[str, dict[str, float]]  # From training, before any refit.
    notes: list[str]


def make_task(
    name: str, values: Values, users: np.ndarray, parts: Mapping[str, np.ndarray] | None = None
) -> Task:
    """`users` says which rows are resampled together. `gain` is paired: model less popularity."""
    columns: dict[tuple[str, str], np.ndarray] = {}
    for metric, ours in values["model"].items():
        columns |= {(metric, system): metrics[metric] for system, metrics in values.items()}
        columns[metric, "gain"] = ours.astype(float) - values["popularity"][metric]
    figures: dict[str, dict[str, Figure]] = {metric: {} for metric in values["model"]}
    for (metric, system), figure in zip(
        columns, summarize([*columns.values()], users), strict=True
    ):
        figures[metric][system] = figure

    def only(rows: np.ndarray) -> Values:
        return {
            system: {m: column[rows] for m, column in metrics.items() if m in _METRICS_OF_PARTS}
            for system, metrics in values.items()
        }

    telling = {part: rows for part, rows in (parts or {}).items() if 0 < rows.sum() < len(rows)}
    subtasks = [make_task(part, only(rows), users[rows]) for part, rows in telling.items()]
    return Task(name, len(users), figures, subtasks)


def parts_of(
    field: Field, users: Sequence[str | None] | np.ndarray, answers: np.ndarray
) -> dict[str, np.ndarray]:
    """Marks the rows of each part that is also reported apart. Answers are places in the field."""
    named = np.array([user is not None for user in users])
    earlier = set(zip(field.earlier.user.tolist(), field.earlier["item"].tolist(), strict=True))
    repeats = named & [pair in earlier for pair in zip(users, answers.tolist(), strict=True)]
    return {
        "new items": field.model.uses[field.numbers[answers]] == 0,
        "new users": named & (field.model.user_numbers(users) == NOBODY),
        "repeats": repeats,
        "not repeats": ~repeats,
    }
