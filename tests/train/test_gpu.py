"""Run with `pytest -m gpu` on a machine that has one. No database is needed."""

import numpy as np
import pytest
import torch

from graphrec.model.config import make_config
from graphrec.train.examples import build_examples, candidate_slots
from graphrec.train.fit import fit
from graphrec.train.objective import Objective
from graphrec.train.steps import Steps
from graphrec.train.team import ALONE
from graphrec.train.trainer import GRAPH, SCORER, Trainer
from tests.graphs import QUICK, styled_graph, trained

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"),
]
CPU, GPU = torch.device("cpu"), torch.device("cuda")


def trainer_on(device, name):
    data = styled_graph()
    return Trainer(name, data, build_examples(data, 0), make_config("default", QUICK), device)


@pytest.mark.parametrize("name", [SCORER, GRAPH])
def test_weights_from_the_gpu_give_the_same_factors_on_the_cpu(name):
    on_gpu, on_cpu = trainer_on(GPU, name), trainer_on(CPU, name)
    on_gpu.run_epoch("")
    on_cpu.restore(on_gpu.state())
    tables = (vars(trainer.result()[0]).values() for trainer in (on_gpu, on_cpu))
    for ours, theirs in zip(*tables, strict=True):
        assert torch.allclose(ours.cpu(), theirs, atol=1e-4)


@pytest.mark.parametrize("preset", ["default", "grcn"])
def test_the_gpu_learns_as_well_as_the_cpu_and_the_same_each_time(preset):
    data, config = styled_graph(looks=2000), make_config(preset, QUICK)
    first, again = (fit(data, config, preset, GPU) for _ in range(2))
    assert np.array_equal(first.factors.items, again.factors.items)
    for task, figures in trained(data, preset).card.validation.items():
        assert first.card.validation[task].get("auc") == pytest.approx(figures.get("auc"), abs=0.05)


@pytest.mark.parametrize("name", [SCORER, GRAPH])
def test_the_host_does_not_wait_for_a_steps_loss(name):
    data, network = styled_graph(), trainer_on(GPU, name).network
    steps = Steps(build_examples(data, 0), candidate_slots(data), network, ALONE)
    step = next(steps.of_epoch(0).steps)
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = Objective(network)(step)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.isfinite()
