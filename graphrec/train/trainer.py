"""Epochs of gradient steps on  −Σ ln σ(p(m, i, j) − p(m, i, k)) + λreg·‖Θ‖²."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim import Adam, Optimizer, SparseAdam
from torch_geometric.data import HeteroData

from graphrec.model.config import TrainConfig
from graphrec.model.factors import NOBODY, Factors
from graphrec.progress import bar
from graphrec.train.branch import GraphBranch
from graphrec.train.examples import Examples, candidate_slots
from graphrec.train.network import Network
from graphrec.train.sampling import KnownPositives, NegativeSampler, wanted_groups
from graphrec.train.scorer import Scorer

SCORER, GRAPH = "scorer", "graph branch"
_FEWEST_STEPS = 20  # In an epoch, so that a small shop's model moves too.


def bpr_loss(positive: Tensor, negatives: Tensor, draws: Tensor) -> Tensor:
    """Scores [n] against scores [n, k], each negative counting as often as `draws` [n, k] says."""
    losses = -functional.logsigmoid(positive[:, None] - negatives)
    return ((losses * draws).sum(1) / draws.sum(1).clamp(min=1)).sum()


def softmax_loss(positive: Tensor, negatives: Tensor, draws: Tensor) -> Tensor:
    """BPR against all of a row's negatives at once; the two agree for a single negative."""
    scores = torch.cat([positive[:, None], negatives + draws.log()], dim=1)
    return (scores.logsumexp(1) - positive).sum()


class Trainer:
    def __init__(
        self,
        name: str,
        data: HeteroData,
        examples: Examples,
        config: TrainConfig,
        device: torch.device,
    ) -> None:
        torch.manual_seed(config.seed)
        self.random = np.random.default_rng(config.seed)
        if name == GRAPH:
            config = config.for_graph_branch(len(examples))
            self.network: Network = GraphBranch(data, examples, config, device).to(device)
        else:
            self.network = Scorer(data, examples, config).to(device)
        self.name, self.examples, self.config, self.device = name, examples, config, device
        self.slots = candidate_slots(data)
        self._counts = data["user"].num_nodes, len(self.slots)
        self.known = KnownPositives(examples, len(self.slots))
        self.sampler = NegativeSampler(examples, self.slots, config.popularity_power)
        self._shared, tables = self.network.shared_parameters(), self.network.table_parameters()
        self.optimizers: list[Optimizer] = [Adam(self._shared, config.learning_rate, fused=True)]
        if tables:
            self.optimizers.append(SparseAdam(tables, config.id_learning_rate))
        self._averages = [parameter.detach().clone() for parameter in self._shared]
        self._steps = 0

    @torch.no_grad()
    def result(self) -> tuple[Factors, dict[str, Tensor]]:
        """All factors and the towers' weights, with the shared ones averaged over recent steps."""
        self.network.eval()
        self._swap_averages()
        everyone = (torch.arange(count, device=self.device) for count in self._counts)
        factors, _ = self.network(*everyone)
        towers = {name: weight.clone() for name, weight in self.network.tower_weights().items()}
        self._swap_averages()
        return factors, towers

    def _swap_averages(self) -> None:
        for parameter, average in zip(self._shared, self._averages, strict=True):
            parameter.data, average.data = average.data, parameter.data

    @torch.no_grad()
    def _update_averages(self) -> None:
        self._steps += 1
        memory = min(self.config.averaging, self._steps / (self._steps + 9))
        for parameter, average in zip(self._shared, self._averages, strict=True):
            average.lerp_(parameter, 1 - memory)

    def run_epoch(self, label: str) -> float:
        """Returns the mean loss of a row."""
        self.network.train()
        self.network.start_epoch()
        # An outfit's rows stay together, so that its pieces are encoded once.
        origins = self.examples.origin
        order = np.argsort(self.random.permutation(origins.max() + 1)[origins], kind="stable")
        steps = max(-(-len(order) // self.config.batch_size), min(_FEWEST_STEPS, len(order)))
        total = torch.zeros((), device=self.device)
        for rows in bar(label, steps, "steps", np.array_split(order, steps)):
            loss = self.loss(rows)
            loss.backward()
            for optimizer in self.optimizers:
                optimizer.step()
                optimizer.zero_grad()
            self._update_averages()
            total += loss.detach()
        return total.item() / len(order)

    def loss(self, rows: np.ndarray) -> Tensor:
        batch = self.examples[rows]
        groups = wanted_groups(batch, self.slots)
        draws = {
            g: self.sampler.draw(g, self.config.negatives, self.random) for g in np.unique(groups)
        }
        user, context = self._with_parts_dropped(batch)

        # Only the users and items of this step are computed, and numbered anew for it.
        users = _Numbering(self.device, user)
        items = _Numbering(self.device, context, batch.target, *(d[0] for d in draws.values()))
        factors, loss = self.network(users.members, items.members)
        targets = items.of(batch.target)
        queries = factors.queries(users.of(user), items.of(context), factors.slots[targets])
        positive = factors.score_pairs(queries, targets)

        loss_of = bpr_loss if self.config.loss == "bpr" else softmax_loss
        for group, (negatives, counts) in draws.items():
            members = np.flatnonzero(groups == group)
            weights = self.known.allowed(rows[members], negatives) * counts.astype(np.float32)
            chosen = torch.as_tensor(members, device=self.device)
            scores = factors.score_all(queries[chosen], items.of(negatives))
            loss = loss + loss_of(
                positive[chosen], scores, torch.as_tensor(weights, device=self.device)
            )
        return loss

    def _with_parts_dropped(self, batch: Examples) -> tuple[np.ndarray, np.ndarray]:
        """Callers may give only a user or only items, so each term must also work alone."""
        chance, share = self.random.random(len(batch)), self.config.query_dropout
        has_both = batch.has_context & (batch.user != NOBODY)
        return (
            np.where(has_both & (chance < share), NOBODY, batch.user),
            np.where((has_both & (chance >= 1 - share))[:, None], NOBODY, batch.context),
        )


class _Numbering:
    def __init__(self, device: torch.device, *parts: np.ndarray) -> None:
        distinct = np.unique(np.concatenate([part.ravel() for part in parts]))
        self._distinct = distinct[distinct != NOBODY]
        self.members = torch.as_tensor(self._distinct, device=device)

    def of(self, part: np.ndarray) -> Tensor:
        places = np.where(part == NOBODY, NOBODY, np.searchsorted(self._distinct, part))
        return torch.as_tensor(places, device=self.members.device)
