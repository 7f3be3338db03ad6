"""From a snapshot to a model.

The scorer and the graph branch each train until validation stops improving, and are blended.
The rankers are fitted on the validation rows, which the networks then go on to learn too.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec

import torch
from torch_geometric.data import HeteroData

from graphrec.device import out_of_memory_suppressed, reusing_memory
from graphrec.errors import ModelError
from graphrec.loaders.subgraph import keep_only
from graphrec.model.config import TrainConfig
from graphrec.model.model import Model
from graphrec.progress import log
from graphrec.train.assembly import Assembly, noted
from graphrec.train.checkpoints import NO_CHECKPOINTS, Checkpoints
from graphrec.train.comparison import compare
from graphrec.train.examples import Examples, build_examples, build_visits, candidate_slots
from graphrec.train.first_stage import FirstStage
from graphrec.train.kept import Kept
from graphrec.train.validation import Validator, with_best_graph_fit

_HALVINGS = 5  # Of the batches, when memory runs out.


@dataclass(frozen=True)
class Fitted:
    model: Model
    kept: Kept | None = None  # What a warm retrain can start from.


def fit(
    data: HeteroData,
    config: TrainConfig,
    preset: str,
    device: torch.device,
    live: Model | None = None,
) -> Model:
    """The card says how the result compares with the `live` model."""
    fitted = fit_resumably(Assembly(without_bare_nodes(data), config, preset, device), live)
    assert fitted
    return fitted.model


def fit_resumably(
    assembly: Assembly, live: Model | None, checkpoints: Checkpoints = NO_CHECKPOINTS
) -> Fitted | None:
    """None for those of a team who do not lead it."""
    # A team cannot try again, since those who had enough memory would go on waiting.
    configs = with_smaller_steps(assembly.config)
    for config in configs if checkpoints.team.size == 1 else configs[:1]:
        if config is not configs[0]:
            log.warning(f"Out of memory. Trying again with batches of {config.batch_size:,}.")
        with out_of_memory_suppressed(), reproducibly(), reusing_memory():
            own = checkpoints.within(f"batches of {config.batch_size}")
            return _fit(replace(assembly, config=config), live, own)
    raise ModelError(
        f"There is not enough memory to train on {assembly.device}, with batches of "
        f"{config.batch_size:,}. Lower batch_size, dimensions or factors, use --no-graph, "
        "or train on another device."
    )


def with_smaller_steps(config: TrainConfig) -> list[TrainConfig]:
    """The config, and those that are tried in turn when memory runs out."""
    return [config.in_smaller_steps(2**halvings) for halvings in range(1 + _HALVINGS)]


def _fit(assembly: Assembly, live: Model | None, checkpoints: Checkpoints) -> Fitted | None:
    data, config = assembly.data, assembly.config
    examples, visits = build_examples(data, config.seed), build_visits(data, config.seed)
    stage = FirstStage(assembly, checkpoints)
    validator = Validator(examples, candidate_slots(data), config.seed, config.prior)
    if not validator.contests:
        return Fitted(assembly.equipped(stage.unvalidated(examples), examples, visits))
    model, parts = stage.validated(examples[~examples.valid], validator)
    try:  # Before the rankers, so that the rest of a team is done.
        parts = stage.refitted(parts, examples) if config.refit else []
    except ModelError:
        parts = []
        model = noted(model, "The loss turned NaN in the refit; the validated model is kept.")
    if not checkpoints.team.leads:
        return None

    judged = checkpoints.of("rankers").model(lambda: _ranked(assembly, model, examples, visits))
    comparison = compare(judged, live, examples, config.seed)
    judged = replace(judged, card=replace(judged.card, comparison=comparison))
    if not parts:
        return Fitted(judged)
    final = assembly.equipped(assembly.successor(judged, parts, examples), examples, visits)
    return Fitted(final, Kept.of(data, examples, parts, final.card.trained_at))


def _ranked(assembly: Assembly, model: Model, examples: Examples, visits: Examples) -> Model:
    config = assembly.config
    model = with_best_graph_fit(model, examples, config.seed)
    model = assembly.equipped(model, examples[~examples.valid], visits[~visits.valid])
    if not config.ranker:
        return model
    if not find_spec("xgboost"):  # As on a bare GPU machine.
        return noted(model, "XGBoost is not installed here, so the model has no ranker.")
    from graphrec.train.second_stage import with_rankers

    return with_rankers(model, assembly.data, examples, visits, config.seed)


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
