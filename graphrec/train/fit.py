"""From a snapshot to a model: fit with early stopping, then refit on every row."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphrec.errors import ModelError
from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY, Factors
from graphrec.model.model import Card, Model
from graphrec.progress import log
from graphrec.train.examples import DAY, Examples, build_examples
from graphrec.train.trainer import Trainer
from graphrec.train.validation import Validator

_UNVALIDATED_EPOCHS = 5
_RECENT = 14 * DAY  # A use of this age counts half in the prior.


def fit(data: HeteroData, config: TrainConfig, preset: str, device: torch.device) -> Model:
    data = _without_bare_items(data)
    examples = build_examples(data, config.seed)
    train = examples[~examples.valid]
    if not len(train):
        raise ModelError(
            "There is nothing to learn from. Import outfits of two or more items, or "
            "interactions, that are not all marked valid or test."
        )
    validator = Validator(examples, data["item"].slot.numpy(), config.seed)
    with _reproducibly():
        if not validator.contests:
            epochs = min(config.epochs, _UNVALIDATED_EPOCHS)
            model = _train_for(epochs, Trainer(data, examples, config, device), data)
            note = "There were too few rows to validate on, so its accuracy is unknown."
            return _with_card(model, preset=preset, notes=[note])
        model = _train_until_no_better(Trainer(data, train, config, device), data, validator)
        if config.refit:
            log.info("Training again with the validation rows")
            refitted = _train_for(model.card.epochs, Trainer(data, examples, config, device), data)
            model = replace(refitted, prior_weights=model.prior_weights, card=model.card)
    return _with_card(model, preset=preset)


def _train_until_no_better(trainer: Trainer, data: HeteroData, validator: Validator) -> Model:
    config = trainer.config
    best, best_merit, notes = None, -math.inf, []
    for epoch in range(1, config.epochs + 1):
        loss = trainer.run_epoch(f"Epoch {epoch}")
        if not math.isfinite(loss):
            notes = [f"The loss turned NaN in epoch {epoch}; an earlier epoch was kept."]
            break
        model = _current_model(trainer, data, epoch)
        verdict = validator.judge(model, config.prior)
        aucs = ", ".join(
            f"{task} {figures['auc']:.4f}" for task, figures in verdict.figures.items()
        )
        log.info(f"Epoch {epoch}: loss {loss:.4f}, validation AUC {aucs}")
        if verdict.merit > best_merit:
            best_merit = verdict.merit
            best = replace(model, prior_weights=verdict.prior_weights)
            best = _with_card(best, validation=verdict.figures)
        elif best is None or epoch >= best.card.epochs + config.patience:
            break
    if best is None:
        raise _diverged()
    return _with_card(best, notes=notes)


def _train_for(epochs: int, trainer: Trainer, data: HeteroData) -> Model:
    for epoch in range(1, epochs + 1):
        loss = trainer.run_epoch(f"Epoch {epoch} of {epochs}")
        if not math.isfinite(loss):
            raise _diverged()
        log.info(f"Epoch {epoch} of {epochs}: loss {loss:.4f}")
    return _current_model(trainer, data, epochs)


def _current_model(trainer: Trainer, data: HeteroData, epochs: int) -> Model:
    scorer, examples = trainer.scorer, trainer.examples
    tables = {name: table.cpu().numpy() for name, table in vars(scorer.all_factors()).items()}
    if not all(np.isfinite(table).all() for table in tables.values()):
        raise _diverged()
    uses, prior = _popularity(examples, data["item"].num_nodes + 1)
    has_outfits = data["outfit"].num_nodes > 0
    signals = {
        "photos": "visual" in scorer.towers,
        "text": "text" in scorer.towers,
        "attributes": "attribute" in scorer.towers,
        "outfits" if has_outfits else "orders": examples.has_context.any(),
        "users": (examples.user != NOBODY).any(),
    }
    card = Card(
        preset="",
        config=asdict(trainer.config),
        signals=[signal for signal, used in signals.items() if used],
        widths=scorer.widths,
        epochs=epochs,
        validation={},
        device=trainer.device.type,
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        notes=[],
    )
    weights = np.full(2, float(trainer.config.prior), np.float32)
    return Model(data["item"].id, data["user"].id, Factors(**tables), uses, prior, weights, card)


def _popularity(examples: Examples, size: int) -> tuple[np.ndarray, np.ndarray]:
    age = np.nan_to_num(np.fmax.reduce(examples.at) - examples.at)
    recent_uses = np.bincount(examples.target, 1 / (1 + age / _RECENT), size)
    return np.bincount(examples.target, minlength=size), np.log1p(recent_uses, dtype=np.float32)


def _without_bare_items(data: HeteroData) -> HeteroData:
    """An item with no content and no history may be known only from test rows: leave it out."""
    keep = data["item"].photo.any(1) | data["item"].palette.any(1) | data["item"].text.any(1)
    keep[data["item", "has_attribute", "attribute_value"].edge_index[0]] = True
    for (source, _, target), edges in data.edge_index_dict.items():
        if target == "item" and source != "item":
            keep[edges[1]] = True
    return data if keep.all() else data.subgraph({"item": keep})


def _with_card(model: Model, **changes: object) -> Model:
    return replace(model, card=replace(model.card, **changes))  # type: ignore[arg-type]


def _diverged() -> ModelError:
    return ModelError(
        "The loss turned NaN, so no model was stored and the live one still serves. "
        "Lower learning_rate and id_learning_rate."
    )


@contextmanager
def _reproducibly() -> Iterator[None]:
    """Threads otherwise add up gradients in an order that differs from run to run."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)
