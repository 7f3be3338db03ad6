"""iFashion: the time to the validation recall that PyG's LightGCN has after ten minutes."""

import sys
from collections.abc import Iterator

import numpy as np
import torch
from torch_geometric.nn import LightGCN
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import to_torch_csr_tensor

from benchmarks.speed.course import Course
from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, Stopwatch, apart
from graphrec.device import reusing_memory
from graphrec.train.trainer import GRAPH

_SECONDS, _CHECKS = 600, 10
_BATCH = 32_768


def run(setting: Setting) -> Iterator[Result]:
    given = setting.snapshot("ifashion"), setting.device
    peer = apart(pyg, *given)
    branch = apart(ours, *given, peer["figure"])
    remark = f"recall@20 {branch['figure']:.4f} against {peer['figure']:.4f}"
    remark += f", which it had after {peer['best_at']:.0f} s"
    yield Result("graph branch to the recall of PyG's LightGCN", branch, peer, 1 / 5, remark)


def ours(snapshot: str, device: str, goal: str) -> Figures:
    course = Course(snapshot, device)
    return course.race(GRAPH, course.recall, float(goal))


@reusing_memory()
def pyg(snapshot: str, device: str) -> Figures:
    """Its best at any check. The graph is a sparse matrix, normalised once: its fastest form."""
    course, checks = Course(snapshot, device), []
    torch.manual_seed(0)
    watch, history = Stopwatch(), course.history[:, course.outfits]
    users, nodes = history.shape[0], sum(history.shape)
    pairs = torch.tensor(np.stack(history.nonzero())).long() + torch.tensor([[0], [users]])
    pairs = pairs.to(course.device)
    edges = gcn_norm(torch.cat([pairs, pairs.flip(0)], dim=1), None, nodes, add_self_loops=False)
    graph = to_torch_csr_tensor(*edges, size=nodes)
    model = LightGCN(nodes, embedding_dim=64, num_layers=2, normalize=False).to(course.device)
    optimizer = torch.optim.Adam(model.parameters(), 0.01, fused=True)
    for check in range(1, _CHECKS + 1):
        while watch.seconds < _SECONDS * check / _CHECKS:
            chosen = pairs[:, torch.randint(pairs.shape[1], (_BATCH,), device=course.device)]
            others = torch.stack([chosen[0], torch.randint_like(chosen[1], users, nodes)])
            asked = torch.cat([chosen, others], dim=1)
            optimizer.zero_grad()
            scores = model(graph, asked).chunk(2)
            model.recommendation_loss(*scores, node_id=asked.unique()).backward()
            optimizer.step()
        seconds = watch.seconds
        with watch.paused():
            vectors = model.get_embedding(graph).detach().cpu().numpy()
            candidates = np.pad(vectors[users:], ((course.outfits[0], 0), (0, 0)))
            checks.append((course.recall(course.model_of(vectors[:users], candidates)), seconds))
            print(f"LightGCN, {seconds:.0f} s: {checks[-1][0]:.4f}", file=sys.stderr)
    return {"seconds": watch.seconds, "figure": max(checks)[0], "best_at": max(checks)[1]}
