"""Fixed sparse graphs, and one step of messages over them."""

from typing import Any

import numpy as np
import scipy.sparse as sparse
import torch
from torch import Tensor, nn
from torch.nn import functional

from graphrec.model.evidence import balanced, counts

_SIMILARITIES_AT_ONCE = 2**24


class Links(nn.Module):
    """A matrix [receivers, senders]. Its transpose is kept, or each backward pass would make it."""

    def __init__(self, matrix: sparse.sparray, device: torch.device | None = None) -> None:
        super().__init__()
        self.matrix, self.transpose = Product(matrix, device), Product(matrix.T, device)

    def forward(self, senders: Tensor) -> Tensor:
        return _Step.apply(self, senders)


def nearest_neighbours(vectors: Tensor, k: int) -> Links:
    """D^-½ A D^-½ over each row's k nearest by cosine, found without an n × n matrix."""
    unit, count = functional.normalize(vectors.detach()), len(vectors)
    k = min(k + 1, count)  # The nearest of all is the row itself.
    parts = unit.split(max(1, _SIMILARITIES_AT_ONCE // max(1, count)))
    nearest = torch.cat([(part @ unit.T).topk(k, sorted=False).indices for part in parts])
    edges = counts(np.arange(count).repeat(k), nearest.flatten().cpu().numpy(), (count, count))
    return Links(balanced(edges), vectors.device)


class Product(nn.Module):
    """Each row as a weighted bag of senders, which is three times as fast as torch's CSR."""

    indptr: Tensor
    indices: Tensor
    data: Tensor

    def __init__(self, matrix: sparse.sparray, device: torch.device | None) -> None:
        super().__init__()
        rows = matrix.tocsr().astype(np.float32)
        for part in ("indptr", "indices", "data"):
            array = torch.as_tensor(getattr(rows, part), device=device)
            self.register_buffer(part, array, persistent=False)

    def forward(self, dense: Tensor) -> Tensor:
        return functional.embedding_bag(
            self.indices,
            dense.detach().contiguous(),  # Else it also prepares a backward pass of its own.
            self.indptr,
            mode="sum",
            per_sample_weights=self.data,
            include_last_offset=True,
        )


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, links: Links, senders: Tensor) -> Tensor:
        context.links = links
        return links.matrix(senders)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.links.transpose(gradient)
