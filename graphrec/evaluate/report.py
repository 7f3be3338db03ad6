"""The result of an evaluation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from graphrec.metrics import Figure, summarize

# For each system, each metric's value in each row.
Values = Mapping[str, Mapping[str, np.ndarray]]


@dataclass(frozen=True)
class Task:
    name: str
    rows: int
    figures: dict[str, dict[str, Figure]]  # By metric, then by system.


@dataclass(frozen=True)
class Evaluation:
    model: int
    tasks: list[Task]
    validation: dict[str, dict[str, float]]  # From training, before any refit.
    notes: list[str]


def make_task(name: str, values: Values, users: np.ndarray) -> Task:
    """`users` says which rows are resampled together. `gain` is paired: model less popularity."""
    figures = {}
    for metric, ours in values["model"].items():
        rows = {system: metrics[metric] for system, metrics in values.items()}
        rows["gain"] = ours.astype(float) - rows["popularity"]
        figures[metric] = {system: summarize(column, users) for system, column in rows.items()}
    return Task(name, len(users), figures)
