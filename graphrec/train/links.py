"""Fixed sparse graphs, and one step of messages over them."""

import warnings
from typing import Any

import numpy as np
import scipy.sparse as sparse
import torch
from torch import Tensor
from torch.nn import functional

from graphrec.model.evidence import balanced, counts

_SIMILARITIES_AT_ONCE = 2**24


class Links:
    """A matrix [receivers, senders]. Its transpose is kept, or each backward pass would make it."""

    def __init__(self, matrix: sparse.sparray, device: torch.device) -> None:
        self.forward, self.backward = _on(device, matrix), _on(device, matrix.T)

    def __call__(self, senders: Tensor) -> Tensor:
        return _Step.apply(self, senders)


def nearest_neighbours(vectors: Tensor, k: int) -> Links:
    """D^-½ A D^-½ over each row's k nearest by cosine, found without an n × n matrix."""
    unit, count = functional.normalize(vectors.detach()), len(vectors)
    k = min(k + 1, count)  # The nearest of all is the row itself.
    parts = unit.split(max(1, _SIMILARITIES_AT_ONCE // max(1, count)))
    nearest = torch.cat([(part @ unit.T).topk(k, sorted=False).indices for part in parts])
    edges = counts(np.arange(count).repeat(k), nearest.flatten().cpu().numpy(), (count, count))
    return Links(balanced(edges), vectors.device)


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, links: Links, senders: Tensor) -> Tensor:
        context.links = links
        return links.forward @ senders.contiguous()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.links.backward @ gradient.contiguous()


def _on(device: torch.device, matrix: sparse.sparray) -> Tensor:
    rows = matrix.tocsr().astype(np.float32)
    starts, columns, values = map(torch.from_numpy, (rows.indptr, rows.indices, rows.data))
    with warnings.catch_warnings(action="ignore"):  # torch calls this layout a beta.
        matrix = torch.sparse_csr_tensor(
            starts, columns, values, rows.shape, check_invariants=False
        )
        return matrix.to(device)
