"""From a snapshot to a model.

The scorer and the graph branch each train until validation stops improving, and are blended.
The rankers are fitted on the validation rows. Then all but the rankers is fitted again, on
every row.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from importlib.util import find_spec

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphrec.errors import ModelError
from graphrec.loaders.subgraph import keep_only
from graphrec.model.activity import TasteMap
from graphrec.model.card import Card
from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY
from graphrec.model.model import TASKS, Model
from graphrec.model.sketch import Sketch
from graphrec.progress import log
from graphrec.train.blend import Part, blended
from graphrec.train.comparison import compare
from graphrec.train.epochs import train_for, train_until_no_better
from graphrec.train.examples import DAY, Examples, build_examples, build_visits, candidate_slots
from graphrec.train.gathering import gather_evidence, history_matrix
from graphrec.train.likeness import likeness_part
from graphrec.train.trainer import GRAPH, SCORER, Trainer
from graphrec.train.validation import Validator, with_best_graph_fit
from graphrec.train.visits import train_visit_model

_UNVALIDATED_EPOCHS = 5
_RECENT = 14 * DAY  # A use of this age counts half in the prior.
_GRAPH_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)


def fit(
    data: HeteroData,
    config: TrainConfig,
    preset: str,
    device: torch.device,
    live: Model | None = None,
) -> Model:
    """The card says how the result compares with the `live` model."""
    data = _without_bare_nodes(data)
    examples, visits = build_examples(data, config.seed), build_visits(data, config.seed)
    job = _Job(data, config, preset, device)
    validator = Validator(examples, candidate_slots(data), config.seed, config.prior)
    with _reproducibly():
        if not validator.contests:
            return job.equipped(job.unvalidated(examples), examples, visits)
        model = job.validated(examples[~examples.valid], validator)
        model = with_best_graph_fit(model, examples, config.seed)
        model = job.equipped(model, examples[~examples.valid], visits[~visits.valid])
        if config.ranker and not find_spec("xgboost"):  # As on a bare GPU machine.
            model = _noted(model, "XGBoost is not installed here, so the model has no ranker.")
        elif config.ranker:
            from graphrec.train.second_stage import with_rankers

            model = with_rankers(model, data, examples, visits, config.seed)
        comparison = compare(model, live, examples, config.seed)
        model = replace(model, card=replace(model.card, comparison=comparison))
        if not config.refit:
            return model
        try:
            return job.equipped(job.refitted(model, examples), examples, visits)
        except ModelError:
            return _noted(model, "The loss turned NaN in the refit; the validated model is kept.")


class _Job:
    def __init__(
        self, data: HeteroData, config: TrainConfig, preset: str, device: torch.device
    ) -> None:
        self.data, self.config, self.preset, self.device = data, config, preset, device
        self.networks = [
            name for name, used in ((SCORER, config.scorer), (GRAPH, config.graph)) if used
        ]

    def validated(self, examples: Examples, validator: Validator) -> Model:
        def model_of(*parts: Part) -> Model:
            return self._model(list(parts), examples)

        parts = [
            train_until_no_better(
                self._trainer(name, examples), lambda p: validator.judge(model_of(p))
            )
            for name in self.networks
        ]
        mixes = [(1 - share, share) for share in _GRAPH_SHARES] if len(parts) > 1 else [(1.0,)]
        models = (
            model_of(*(replace(p, share=s) for p, s in zip(parts, mix, strict=True) if s))
            for mix in mixes
        )
        verdict, model = max(
            ((validator.judge(m), m) for m in models), key=lambda pair: pair[0].merit
        )
        curves = {name: curve for part in parts for name, curve in part.curves.items()}
        card = replace(model.card, validation=verdict.figures, curves=curves)
        weights = model.prior_weights | verdict.prior_weights
        weights["next"] = weights.get("goes_with", weights.get("for_user", 1))
        return replace(model, prior_weights=weights, card=card)

    def refitted(self, model: Model, examples: Examples) -> Model:
        log.info("Training again with the validation rows")
        card = model.card
        parts = [
            replace(train_for(epochs, self._trainer(name, examples)), share=card.shares[name])
            for name, epochs in card.epochs.items()
        ]
        return replace(
            self._model(parts, examples),
            prior_weights=model.prior_weights,
            graph_fit=model.graph_fit,
            card=replace(card, newest_row=_newest(examples)),
            evidence=gather_evidence(self.data, examples, self.config.seed)
            if model.rankers
            else None,
            rankers=model.rankers,
        )

    def unvalidated(self, examples: Examples) -> Model:
        if len(examples):
            epochs = min(self.config.epochs, _UNVALIDATED_EPOCHS)
            part = train_for(epochs, self._trainer(self.networks[0], examples))
            note = "There were too few rows to validate on, so its accuracy is unknown."
        else:
            part = likeness_part(self.data)
            note = "With no outfits or interactions to learn from, it pairs items by likeness."
        return self._model([replace(part, notes=(note,))], examples)

    def equipped(self, model: Model, examples: Examples, visits: Examples) -> Model:
        """With what serving needs beside the factors."""
        factors, history = model.factors, history_matrix(self.data, examples)
        learns_visits = self.config.visit_model and len(visits) > 0
        return replace(
            model,
            history=history,
            tastes=TasteMap.fitted(history, factors, model.card.block_marks),
            sketch=Sketch.fitted(factors, model.uses),
            visits=train_visit_model(visits, factors.slots[:-1], self.config, self.device)
            if learns_visits
            else None,
        )

    def _trainer(self, network: str, examples: Examples) -> Trainer:
        return Trainer(network, self.data, examples, self.config, self.device)

    def _model(self, parts: list[Part], examples: Examples) -> Model:
        data, factors = self.data, blended(parts)
        widths = {name: width for part in parts for name, width in part.widths.items()}
        uses, prior = _popularity(data, examples, len(factors.items))
        looks = examples.origin[examples.has_context]
        signals = {
            "photos": "visual" in widths or (self.config.grcn and data["item"].photo.any()),
            "text": "text" in widths or (self.config.grcn and data["item"].text.any()),
            "attributes": "attribute" in widths,
            "outfits": (looks < data["outfit"].num_nodes).any(),
            "orders": (looks >= data["outfit"].num_nodes).any(),
            "users": (examples.user != NOBODY).any(),
        }
        card = Card(
            preset=self.preset,
            config=asdict(self.config),
            signals=[signal for signal, used in signals.items() if used],
            widths=widths,
            epochs={part.name: part.epochs for part in parts},
            shares={part.name: part.share for part in parts},
            validation={},
            device=self.device.type,
            trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
            notes=[note for part in parts for note in part.notes],
            newest_row=_newest(examples),
        )
        return Model(
            item_ids=data["item"].id,
            outfit_ids=data["outfit"].id if len(uses) > data["item"].num_nodes + 1 else [],
            user_ids=data["user"].id,
            factors=factors,
            uses=uses,
            prior=prior,
            prior_weights={} if self.config.prior else dict.fromkeys(TASKS, 0.0),
            card=card,
            towers=parts[0].towers,
            value_ids=data["attribute_value"].id,
        )


def _newest(examples: Examples) -> float | None:
    newest = float(np.fmax.reduce(examples.at, initial=np.nan))
    return None if np.isnan(newest) else newest


def _noted(model: Model, note: str) -> Model:
    return replace(model, card=replace(model.card, notes=[*model.card.notes, note]))


def _popularity(data: HeteroData, examples: Examples, size: int) -> tuple[np.ndarray, np.ndarray]:
    age = np.nan_to_num(np.fmax.reduce(examples.at, initial=np.nan) - examples.at)
    uses = np.bincount(examples.target, minlength=size)
    recent_uses = np.bincount(examples.target, 1 / (1 + age / _RECENT), size)
    if size > (items := data["item"].num_nodes) + 1:
        # To choose an outfit is to choose its pieces.
        outfit, piece = data["outfit", "contains", "item"].edge_index.numpy()
        for counts in (uses, recent_uses):
            np.add.at(counts, piece, counts[outfit + items])
    return uses, np.log1p(recent_uses).astype(np.float32)


def _without_bare_nodes(data: HeteroData) -> HeteroData:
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
