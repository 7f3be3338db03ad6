"""Trying settings and seeds on the validation rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

import pandas as pd
import torch
from torch_geometric.data import HeteroData

from graphrec.errors import ModelError
from graphrec.model.config import TrainConfig, make_config
from graphrec.progress import log
from graphrec.train.fit import fit

Grid = Mapping[str, Sequence[object]]

_FIGURES = ["auc", "mrr", "popularity_auc", "ranker_auc", "ranker_auc_gain"]


def expand(grids: Sequence[Grid], preset: str) -> dict[str, TrainConfig]:
    """Every combination of each grid, by its description. A bad one is refused before any runs."""
    trials = (dict(zip(g, values, strict=True)) for g in grids for values in product(*g.values()))
    return {" ".join(f"{k}={v}" for k, v in t.items()): make_config(preset, t) for t in trials}


def run_sweep(
    data: HeteroData, trials: Mapping[str, TrainConfig], seeds: int, device: torch.device
) -> Iterator[pd.DataFrame]:
    """For each trial and seed as it finishes, a row per task."""
    for (settings, config), offset in product(trials.items(), range(seeds)):
        config = replace(config, seed=config.seed + offset, refit=False)
        log.info(f"Trying {settings or 'the preset'}, seed {config.seed}")
        validation = fit(data, config, "", device).card.validation
        if not validation:
            raise ModelError("There are too few rows to validate on, so nothing can be compared.")
        figures = pd.DataFrame.from_dict(validation, "index").reindex(columns=_FIGURES).round(4)
        rows = figures.reset_index(names="task").assign(settings=settings, seed=config.seed)
        yield rows[["settings", "seed", "task", *_FIGURES]]
