"""Other libraries' models, saved as graphrec model files so that the same code judges them.

Like graphrec's refit, they learn from the train and the validation rows.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.sparse as sparse
import torch
from torch_geometric.data import HeteroData

from benchmarks.pyg_lightgcn import PygLightGCN
from graphrec.device import reusing_memory
from graphrec.model.card import Card
from graphrec.model.factors import Factors
from graphrec.model.model import TASKS, Model
from graphrec.train.examples import build_examples, candidate_slots
from graphrec.train.gathering import history_matrix

_LIGHTGCN_STEPS = 570  # Where its recall on iFashion's validation rows peaks.

Vectors = tuple[np.ndarray, np.ndarray]  # Of users, and of candidates.


def implicit_als(history: sparse.csr_matrix) -> Vectors:
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(factors=128, regularization=50, alpha=20, random_state=0)
    model.fit(history, show_progress=False)
    return model.user_factors, model.item_factors


def implicit_bpr(history: sparse.csr_matrix) -> Vectors:
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    model = BayesianPersonalizedRanking(factors=128, iterations=300, random_state=0)
    model.fit(history, show_progress=False)
    return model.user_factors, model.item_factors


@reusing_memory()
def pyg_lightgcn(history: sparse.csr_matrix) -> Vectors:
    peer = PygLightGCN(history, torch.device("cpu"))
    for _ in range(_LIGHTGCN_STEPS):
        peer.step()
    return peer.vectors()


PEERS: dict[str, Callable[[sparse.csr_matrix], Vectors]] = {
    "implicit-als": implicit_als,
    "implicit-bpr": implicit_bpr,
    "pyg-lightgcn": pyg_lightgcn,
}


def save_peer(name: str, data: HeteroData, path: Path) -> None:
    examples = build_examples(data, seed=0)
    history = (history_matrix(data, examples)[:-1, :-1] > 0).astype(np.float32)
    users, items = (
        np.pad(table, ((0, 1), (0, 0))) for table in PEERS[name](sparse.csr_matrix(history))
    )
    nothing = np.zeros(len(items), np.float32)
    factors = Factors.plain(items, users, np.append(candidate_slots(data), 0), fit=0)
    Model(
        item_ids=data["item"].id,
        outfit_ids=data["outfit"].id if len(items) > data["item"].num_nodes + 1 else [],
        user_ids=data["user"].id,
        factors=factors,
        uses=np.bincount(examples.target, minlength=len(items)),
        prior=nothing,
        prior_weights=dict.fromkeys(TASKS, 0.0),
        card=Card(name, {}, ["users"], {"id": items.shape[1]}, {}, {}, {}, "cpu", "", []),
    ).save(path)
