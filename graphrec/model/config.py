"""What `graphrec train --set key=value` can change, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from graphrec.errors import InputError
from graphrec.options import override, require_range


@dataclass(frozen=True)
class TrainConfig:
    seed: int = 0

    scorer: bool = True
    mu: float = 0.3  # μ: the share of fit in the score; the rest is personal taste.
    lambda_visual: float = 0.3  # λ: each modality's share of fit. Those in use are scaled to sum 1.
    lambda_text: float = 0.3
    lambda_attribute: float = 0.2
    lambda_id: float = 0.2  # Fit between the items' own id vectors.
    eta_visual: float = 1.0  # η: each modality's weight in personal taste.
    eta_text: float = 1.0
    eta_attribute: float = 1.0
    dimensions: int = 64  # Of each modality's z.
    factors: int = 64  # Of the id vectors u and v, and of the graph branch's.
    visual_hidden: int = 512  # A hidden layer for photos. 0: the published linear and sigmoid.
    dropout: float = 0.1

    loss: str = "bpr"  # Or softmax.
    negatives: int = 128  # Drawn for each wanted slot in a step.
    rows_per_draw: int = 1024  # At most so many rows share one draw of them.
    popularity_power: float = 0.75  # Negatives are drawn ∝ uses ** this, to keep it out of fit.
    query_dropout: float = 0.05  # Rows that train without their user, and as many without context.
    batch_size: int = 4096
    learning_rate: float = 0.002
    id_learning_rate: float = 0.02  # For the tables with a row per user or item.
    regularization: float = 0.001  # λreg
    id_regularization: float = 0.01
    averaging: float = 0.98  # The encoders' weights are a moving average with this memory.

    graph: bool = True  # Add the graph branch, with a weight chosen on validation rows.
    graph_layers: int = 3
    graph_loss: str = "softmax"
    graph_steps: int = 30  # In an epoch, since each passes messages over the whole graph.
    graph_learning_rate: float = 0.05
    temperature: float = 0.25  # The branch's term is a cosine over this.
    grcn: bool = False  # The extended GRCN as the branch. The next five are its ablations.
    category_weights: bool = True
    attention: bool = True
    same_level_edges: bool = True
    upward_messages: bool = True
    downward_messages: bool = True

    visit_model: bool = False  # For the next item of a visit, in place of the blend's fit.

    epochs: int = 20  # At most.
    patience: int = 3  # Epochs without a better validation figure before training stops.
    prior: bool = True  # Add popularity to lists, with a weight chosen on validation rows.
    ranker: bool = True  # Let trees re-order lists, where validation shows that they do better.
    refit: bool = True  # In the end, let the networks learn the validation rows too.

    def __post_init__(self) -> None:
        require_range(self, 0, 1, keys="mu popularity_power averaging")
        require_range(self, 0, 0.9, keys="dropout")
        require_range(self, 0, 0.5, keys="query_dropout")
        require_range(self, 0, 2**31, keys="seed")
        require_range(self, 1, 4096, keys="dimensions factors")
        require_range(self, 0, 4096, keys="visual_hidden")
        require_range(self, 1, 16, keys="graph_layers")
        require_range(self, 0.01, keys="temperature")
        require_range(self, 1, keys="negatives rows_per_draw batch_size graph_steps")
        require_range(self, 1, keys="epochs patience")
        require_range(self, 0, keys="lambda_visual lambda_text lambda_attribute lambda_id")
        require_range(self, 0, keys="eta_visual eta_text eta_attribute")
        require_range(self, 1e-9, keys="learning_rate id_learning_rate graph_learning_rate")
        require_range(self, 0, keys="regularization id_regularization")
        if not {self.loss, self.graph_loss} <= {"bpr", "softmax"}:
            raise InputError("loss and graph_loss must each be bpr or softmax.")
        if not (self.scorer or self.graph):
            raise InputError("With neither the scorer nor the graph branch, nothing would train.")

    def in_smaller_steps(self, times: int) -> "TrainConfig":
        batch_size = max(1, self.batch_size // times)
        return replace(self, batch_size=batch_size, graph_steps=self.graph_steps * times)

    def for_graph_branch(self, rows: int) -> "TrainConfig":
        return replace(
            self,
            loss=self.graph_loss,
            batch_size=max(1, -(-rows // self.graph_steps)),
            learning_rate=self.graph_learning_rate,
            averaging=min(self.averaging, 0.9),
        )


# A published model trains alone, against uniform negatives, and is tested as it was validated.
_PUBLISHED = TrainConfig(
    popularity_power=0.0,
    query_dropout=0.0,
    averaging=0.0,
    id_regularization=0.001,
    graph=False,
    epochs=40,
    prior=False,
    ranker=False,
    refit=False,
)
_IDS_ONLY = replace(
    _PUBLISHED,
    mu=0.0,
    id_regularization=0.01,
    lambda_visual=0.0,
    lambda_text=0.0,
    lambda_attribute=0.0,
    eta_visual=0.0,
    eta_text=0.0,
    eta_attribute=0.0,
)

PRESETS = {
    "default": TrainConfig(),
    "llm-pai-bpr": replace(
        _PUBLISHED,
        lambda_text=0.5,
        lambda_id=0.0,
        dimensions=512,
        factors=512,
        visual_hidden=0,
        batch_size=256,
        learning_rate=0.001,
        id_learning_rate=0.001,
    ),
    "grcn": replace(
        _PUBLISHED,
        scorer=False,
        graph=True,
        grcn=True,
        graph_layers=2,
        graph_loss="bpr",
        graph_learning_rate=0.01,
    ),
    "mf": _IDS_ONLY,
    "vbpr": replace(_IDS_ONLY, eta_visual=1.0, visual_hidden=0),
}


def make_config(preset: str, changes: Mapping[str, object]) -> TrainConfig:
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    return override(PRESETS[preset], changes, "--set")
