"""From a snapshot to a model.

The scorer and the graph branch each train until validation stops improving, and are blended.
The rankers are fitted on the validation rows, which the networks then go on to learn too.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec

import torch
from torch_geometric.data import HeteroData

from graphrec.device import reusing_memory
from graphrec.errors import ModelError
from graphrec.loaders.subgraph import keep_only
from graphrec.model.config import TrainConfig
from graphrec.model.model import Model
from graphrec.train.assembly import Assembly, noted
from graphrec.train.checkpoints import Checkpoints
from graphrec.train.comparison import compare
from graphrec.train.examples import build_examples, build_visits, candidate_slots
from graphrec.train.first_stage import FirstStage
from graphrec.train.validation import Validator, with_best_graph_fit


def fit(
    data: HeteroData,
    config: TrainConfig,
    preset: str,
    device: torch.device,
    live: Model | None = None,
) -> Model:
    """The card says how the result compares with the `live` model."""
    data = without_bare_nodes(data)
    examples, visits = build_examples(data, config.seed), build_visits(data, config.seed)
    assembly = Assembly(data, config, preset, device)
    stage = FirstStage(assembly, Checkpoints(None))
    validator = Validator(examples, candidate_slots(data), config.seed, config.prior)
    with reproducibly(), reusing_memory():
        if not validator.contests:
            return assembly.equipped(stage.unvalidated(examples), examples, visits)
        model, parts = stage.validated(examples[~examples.valid], validator)
        model = with_best_graph_fit(model, examples, config.seed)
        model = assembly.equipped(model, examples[~examples.valid], visits[~visits.valid])
        if config.ranker and not find_spec("xgboost"):  # As on a bare GPU machine.
            model = noted(model, "XGBoost is not installed here, so the model has no ranker.")
        elif config.ranker:
            from graphrec.train.second_stage import with_rankers

            model = with_rankers(model, data, examples, visits, config.seed)
        comparison = compare(model, live, examples, config.seed)
        model = replace(model, card=replace(model.card, comparison=comparison))
        if not config.refit:
            return model
        try:
            refitted = assembly.successor(model, stage.refitted(parts, examples), examples)
        except ModelError:
            return noted(model, "The loss turned NaN in the refit; the validated model is kept.")
        return assembly.equipped(refitted, examples, visits)


def without_bare_nodes(data: HeteroData) -> HeteroData:
    """Leave out users who like nothing, and items with neither content nor history.

    Such an item may be known only from test rows, which must not change the model.
    """
    keep = data["item"].photo.any(1) | data["item"].palette.any(1) | data["item"].text.any(1)
    keep[data["item", "has_attribute", "attribute_value"].edge_index[0]] = True
    users = torch.zeros(data["user"].num_nodes, dtype=torch.bool)
    for (source, relation, target), edges in data.edge_index_dict.items():
        if target == "item" and source != "item":
            keep[edges[1]] = True
        if source == "user" and relation != "disliked":
            users[edges[0]] = True
    if not keep.any():
        raise ModelError(
            "There is nothing to learn from. Import items with titles or photos, or outfits or "
            "interactions that are not marked test."
        )
    return keep_only(data, {"item": keep, "user": users})


@contextmanager
def reproducibly() -> Iterator[None]:
    """Threads otherwise add up gradients in an order that differs from run to run."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)
