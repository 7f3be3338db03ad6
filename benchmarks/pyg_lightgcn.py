"""PyG's LightGCN as a peer. The graph is a sparse matrix, normalised once: its fastest form."""

import numpy as np
import scipy.sparse as sparse
import torch
from torch_geometric.nn import LightGCN
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import to_torch_csr_tensor

_BATCH = 32_768


class PygLightGCN:
    """Of a history [users, candidates]. Only the candidates that somebody chose take part."""

    def __init__(self, history: sparse.csr_array, device: torch.device) -> None:
        torch.manual_seed(0)
        self._users, self._candidates = history.shape
        users, candidates = history.nonzero()
        self._chosen, numbers = np.unique(candidates, return_inverse=True)
        self._nodes = nodes = self._users + len(self._chosen)
        self._pairs = pairs = torch.tensor(np.stack([users, numbers + self._users]), device=device)
        edges = gcn_norm(torch.cat([pairs, pairs.flip(0)], 1), None, nodes, add_self_loops=False)
        self._graph = to_torch_csr_tensor(*edges, size=nodes)
        self._model = LightGCN(nodes, embedding_dim=64, num_layers=2, normalize=False).to(device)
        self._optimizer = torch.optim.Adam(self._model.parameters(), 0.01, fused=True)

    def step(self) -> None:
        pairs, model = self._pairs, self._model
        chosen = pairs[:, torch.randint(pairs.shape[1], (_BATCH,), device=pairs.device)]
        others = torch.stack([chosen[0], torch.randint_like(chosen[1], self._users, self._nodes)])
        asked = torch.cat([chosen, others], dim=1)
        self._optimizer.zero_grad()
        scores = model(self._graph, asked).chunk(2)
        model.recommendation_loss(*scores, node_id=asked.unique()).backward()
        self._optimizer.step()

    def vectors(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the users, and of all candidates."""
        vectors = self._model.get_embedding(self._graph).detach().cpu().numpy()
        candidates = np.zeros((self._candidates, vectors.shape[1]), np.float32)
        candidates[self._chosen] = vectors[self._users :]
        return vectors[: self._users], candidates
