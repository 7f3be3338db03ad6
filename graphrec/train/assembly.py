"""Trained parts, put together as a model."""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

import numpy as np
import torch
from torch_geometric.data import HeteroData

from graphrec.model.activity import TasteMap
from graphrec.model.card import Card
from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY
from graphrec.model.model import TASKS, Model
from graphrec.model.sketch import Sketch
from graphrec.train.blend import Part, blended
from graphrec.train.examples import DAY, Examples
from graphrec.train.gathering import gather_evidence, history_matrix, pieces_matrix
from graphrec.train.visits import train_visit_model

_RECENT = 14 * DAY  # A use of this age counts half in the prior.


@dataclass(frozen=True)
class Assembly:
    data: HeteroData
    config: TrainConfig
    preset: str
    device: torch.device

    def model(self, parts: list[Part], examples: Examples) -> Model:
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
            newest_row=newest(examples),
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

    def successor(self, judged: Model, parts: list[Part], examples: Examples) -> Model:
        """Networks that have learned more rows, with all that validation chose for `judged`."""
        model = self.model(parts, examples)
        card = replace(judged.card, newest_row=newest(examples), trained_at=model.card.trained_at)
        return replace(
            model,
            prior_weights=judged.prior_weights,
            graph_fit=judged.graph_fit,
            card=card,
            evidence=gather_evidence(self.data, examples, self.config.seed)
            if judged.rankers
            else None,
            rankers=judged.rankers,
        )

    def equipped(self, model: Model, examples: Examples, visits: Examples) -> Model:
        """With what serving needs beside the factors."""
        factors, history = model.factors, history_matrix(self.data, examples)
        learns_visits = self.config.visit_model and len(visits) > 0
        return replace(
            model,
            history=history,
            pieces=pieces_matrix(self.data),
            tastes=TasteMap.fitted(history, factors, model.card.block_marks),
            sketch=Sketch.fitted(factors, model.uses),
            visits=train_visit_model(visits, factors.slots[:-1], self.config, self.device)
            if learns_visits
            else None,
        )


def newest(examples: Examples) -> float | None:
    newest = float(np.fmax.reduce(examples.at, initial=np.nan))
    return None if np.isnan(newest) else newest


def noted(model: Model, note: str) -> Model:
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
