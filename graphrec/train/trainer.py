"""Epochs of gradient steps on the objective plus λreg·‖Θ‖²."""

import numpy as np
import torch
from torch import Tensor
from torch.optim import Adam
from torch_geometric.data import HeteroData

from graphrec.model.config import TrainConfig
from graphrec.model.factors import Factors
from graphrec.progress import bar
from graphrec.train.branch import GraphBranch
from graphrec.train.examples import Examples, candidate_slots
from graphrec.train.network import Network
from graphrec.train.objective import Objective
from graphrec.train.scorer import Scorer
from graphrec.train.steps import Replay, Steps
from graphrec.train.team import ALONE, Team

SCORER, GRAPH = "scorer", "graph branch"

State = dict[str, np.ndarray]  # All that a trainer has learned, in the host's memory.


class Trainer:
    def __init__(
        self,
        name: str,
        data: HeteroData,
        examples: Examples,
        config: TrainConfig,
        device: torch.device,
        team: Team = ALONE,
    ) -> None:
        torch.manual_seed(config.seed)
        if name == GRAPH:
            config = config.for_graph_branch(len(examples))
            self.network: Network = GraphBranch(data, examples, config, device).to(device)
        else:
            self.network = Scorer(data, examples, config).to(device)
        self.name, self.config, self.device, self.team = name, config, device, team
        self.epoch = 0
        self.replay: Replay | None = None
        slots = candidate_slots(data)
        self._steps = Steps(examples, slots, self.network, team)
        everyone = (torch.arange(n, device=device) for n in (data["user"].num_nodes, len(slots)))
        self._everyone = self.network.members(*everyone)[0]
        self._objective = team.in_step(Objective(self.network))
        self._shared = self.network.shared_parameters()
        self._optimizer = Adam(
            self._shared.values(),
            config.learning_rate,
            weight_decay=2 * self.network.regularization,
            fused=True,
        )
        for weight in self._shared.values():  # Adam would make these at its first step.
            moments = {kind: torch.zeros_like(weight) for kind in ("exp_avg", "exp_avg_sq")}
            self._optimizer.state[weight] = {"step": weight.new_zeros(()), **moments}
        self._averages = {name: weight.detach().clone() for name, weight in self._shared.items()}
        self._steps_taken = 0

    def run_epoch(self, label: str) -> float:
        """Returns the mean loss of a row. Chance depends only on the seed and the epoch."""
        self.epoch += 1
        seeds = np.random.SeedSequence([self.config.seed, self.epoch])
        common, *own = seeds.generate_state(1 + self.team.size).tolist()
        torch.manual_seed(own[self.team.rank])
        self.network.train()
        self.network.start_epoch()
        total, tables = torch.zeros((), device=self.device), self.network.tables().values()
        rows, length, steps = self._steps.of_epoch(common, self.replay)
        for step in bar(label, length, "steps", steps):
            loss = self._objective(step) * self.team.size  # The team averages its gradients.
            loss.backward()
            self._optimizer.step()
            self._optimizer.zero_grad()
            for table in tables:
                table.update(self.team)
            self._update_averages()
            total += loss.detach()
        return self.team.mean(total).item() / max(1, rows)

    @torch.no_grad()
    def result(self) -> tuple[Factors, dict[str, Tensor]]:
        """All factors and the towers' weights, with the shared ones averaged over recent steps."""
        self.network.eval()
        self._swap_averages()
        factors, _ = self.network(self._everyone)
        towers = {name: weight.clone() for name, weight in self.network.tower_weights().items()}
        self._swap_averages()
        return factors, towers

    def state(self) -> State:
        counts = {"counts": np.array([self.epoch, self._steps_taken])}
        return {n: t.to("cpu", copy=True).numpy() for n, t in self._tensors().items()} | counts

    def restore(self, state: State) -> None:
        """Id rows that the state has not learned keep their random start."""
        self.epoch, self._steps_taken = state["counts"].tolist()
        starts = {table: table.weight.clone() for table in self.network.tables().values()}
        for name, tensor in self._tensors().items():
            tensor.copy_(torch.from_numpy(state[name]).view(tensor.shape))
        for table, start in starts.items():
            learned = table.weight.any(1, keepdim=True) & start.any(1, keepdim=True)
            table.weight.copy_(torch.where(learned, table.weight, start))

    def _tensors(self) -> dict[str, Tensor]:
        tensors = dict(self.network.state_dict())
        for name, weight in self._shared.items():
            kept = self._optimizer.state[weight] | {"average": self._averages[name]}
            tensors |= {f"{name}/{kind}": tensor for kind, tensor in kept.items()}
        return tensors

    def _swap_averages(self) -> None:
        for weight, average in zip(self._shared.values(), self._averages.values(), strict=True):
            weight.data, average.data = average.data, weight.data

    @torch.no_grad()
    def _update_averages(self) -> None:
        self._steps_taken += 1
        memory = min(self.config.averaging, self._steps_taken / (self._steps_taken + 9))
        for name, weight in self._shared.items():
            self._averages[name].lerp_(weight, 1 - memory)
