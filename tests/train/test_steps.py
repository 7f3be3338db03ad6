"""A step's fast arithmetic, against the plain kind."""

import numpy as np
import pytest
import torch

from graphrec.model.config import make_config
from graphrec.model.factors import NOBODY
from graphrec.train.examples import build_examples, candidate_slots
from graphrec.train.objective import StepFactors
from graphrec.train.steps import Replay, Steps
from graphrec.train.tables import IdTable
from graphrec.train.team import ALONE, Team
from graphrec.train.towers import Dropout
from graphrec.train.trainer import GRAPH, SCORER, Trainer
from tests.graphs import styled_graph

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def data():
    return styled_graph(looks=80, items=40, users=12)


@pytest.mark.parametrize(
    ("name", "preset"), [(SCORER, "default"), (GRAPH, "default"), (GRAPH, "grcn")]
)
@torch.no_grad()
def test_a_step_scores_as_a_served_model_does(data, name, preset):
    examples = build_examples(data, 0)
    trainer = Trainer(
        name, data, examples, make_config(preset, {"negatives": 5, "rows_per_draw": 3}), CPU
    )
    network = trainer.network.eval()
    for weight in network.parameters():
        weight.normal_(std=0.1)
    network.start_epoch()
    slots = candidate_slots(data)
    whole, _ = network(network.members(torch.arange(12), torch.arange(len(slots)))[0])
    whole.user_bias.zero_()

    for step in list(Steps(examples, slots, network, ALONE).of_epoch(0).steps)[:4]:
        positive, negatives = StepFactors(**vars(network(step.members)[0])).scores(step)
        users, items = (
            torch.cat([numbers, torch.tensor([NOBODY])])
            for numbers in (step.members.users, step.members.candidates)
        )
        target = items[step.target]
        queries = whole.queries(users[step.user], items[step.context], whole.slots[target])
        rivals = items[step.negatives].repeat_interleave(torch.tensor(step.sizes), 0)
        assert torch.allclose(positive, whole.score_pairs(queries, target), atol=1e-4)
        assert torch.allclose(negatives, whole.score_own(queries, rivals), atol=1e-4)


def test_a_replay_that_draws_no_row_is_an_epoch_without_loss(data):
    examples = build_examples(data, 0)
    trainer = Trainer(SCORER, data, examples, make_config("mf", {}), CPU)
    trainer.replay = Replay(np.zeros(len(examples), bool), 0)
    assert trainer.run_epoch("") == 0


@pytest.mark.parametrize("size", [1, 3, 16])
def test_a_team_takes_each_row_once_in_an_epoch(data, size):
    examples = build_examples(data, 0)
    network = Trainer(SCORER, data, examples, make_config("mf", {"rows_per_draw": 2}), CPU).network
    shares = (Steps(examples, candidate_slots(data), network, Team(n, size)) for n in range(size))
    targets = [s.members.candidates[s.target] for share in shares for s in share.of_epoch(0).steps]
    assert np.array_equal(np.sort(torch.cat(targets)), np.sort(examples.target))


def test_a_table_learns_as_sparse_adam_does_with_the_penalty_in_the_loss():
    start = torch.randn(6, 3, generator=torch.Generator().manual_seed(0))
    table = IdTable(start.clone(), learning_rate=0.1, regularization=0.3)
    plain = torch.nn.Embedding.from_pretrained(start.clone(), freeze=False, sparse=True)
    optimizer = torch.optim.SparseAdam(plain.parameters(), 0.1)
    for rows in map(torch.tensor, ([0, 2], [2, 3, 4], [0, 4])):
        table(rows).sin().sum().backward()
        table.update(ALONE)
        optimizer.zero_grad()
        (plain(rows).sin().sum() + 0.3 * plain(rows).square().sum()).backward()
        optimizer.step()
    assert torch.allclose(table.weight, plain.weight, atol=1e-4)
    assert torch.equal(table.weight[[1, 5]], start[[1, 5]])


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(301, 333))
    assert dropped.eq(0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
