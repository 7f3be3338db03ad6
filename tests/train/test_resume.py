"""Interrupted trainings, too little memory, and several processes."""

import os
import subprocess
import sys
import time
from itertools import count

import numpy as np
import psutil
import pytest
import torch

from graphrec import Shop
from graphrec.errors import InputError, ModelError
from graphrec.loaders.snapshot import save_snapshot
from graphrec.train import checkpoints, second_stage
from graphrec.train.trainer import Trainer
from tests.graphs import QUICK, styled_graph, trained

LOOPBACK = "lo0" if sys.platform == "darwin" else "lo"
FIRST_CHECKPOINT = "team/models/training/checkpoints/*/batches*/scorer.safetensors"

# Its scorer peaks late enough for the refit to go on from the best epoch.
SETTINGS = QUICK | {"epochs": 6, "graph_steps": 2, "ranker": False, "learning_rate": 0.0005}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    path = tmp_path_factory.mktemp("snapshot") / "shop.snapshot"
    save_snapshot(styled_graph(looks=200, items=60, users=20), path)
    return path


@pytest.fixture(autouse=True)
def a_checkpoint_after_every_epoch(monkeypatch):
    monkeypatch.setattr(checkpoints, "_WORK_PER_SAVE", 0)


def train(folder, snapshot, **changes):
    shop = Shop(folder)
    version = shop.train(settings=SETTINGS | changes, snapshot=snapshot, device="cpu").version
    return shop.workspace.models.load(version)


def assert_same(model, other):
    for name, table in vars(model.factors).items():
        assert np.array_equal(table, getattr(other.factors, name)), name
    assert model.card.validation == other.card.validation
    assert model.card.curves == other.card.curves


def watch_epochs(monkeypatch, interrupt=lambda number: False):
    """The labels of the epochs that run from now on."""
    labels, numbers, run_epoch = [], count(1), Trainer.run_epoch

    def watched(trainer, label):
        if interrupt(next(numbers)):
            raise KeyboardInterrupt
        labels.append(label)
        return run_epoch(trainer, label)

    monkeypatch.setattr(Trainer, "run_epoch", watched)
    return labels


@pytest.fixture(scope="module")
def whole(tmp_path_factory, snapshot):
    with pytest.MonkeyPatch.context() as patch:
        epochs = watch_epochs(patch)
        return train(tmp_path_factory.mktemp("whole"), snapshot), epochs


def test_a_training_that_is_interrupted_again_and_again_repeats_no_epoch(
    whole, snapshot, tmp_path, monkeypatch
):
    epochs, model = watch_epochs(monkeypatch, lambda number: number % 3 == 0), None
    for _ in range(20):
        try:
            model = train(tmp_path, snapshot)
            break
        except KeyboardInterrupt:
            assert Shop(tmp_path).models() == []
    assert epochs == whole[1]
    assert_same(model, whole[0])
    assert not list(tmp_path.glob("models/training/checkpoints/*"))


def test_fitted_rankers_are_not_fitted_again(snapshot, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("graphrec.train.fit.compare", interrupt)
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path, snapshot, ranker=True, epochs=1)
    monkeypatch.setattr(second_stage, "with_rankers", interrupt)
    assert train(tmp_path, snapshot, ranker=True, epochs=1).card.validation


@pytest.mark.parametrize("change", ["settings", "damage"])
def test_a_checkpoint_that_does_not_fit_is_left_aside(
    change, whole, snapshot, tmp_path, monkeypatch
):
    epochs = watch_epochs(monkeypatch, lambda number: number == 3)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, snapshot, seed=int(change == "settings"))
    [saved] = tmp_path.glob("models/training/checkpoints/*/*/*")
    if change == "damage":
        saved.write_bytes(saved.read_bytes()[:1000])
    assert_same(train(tmp_path, snapshot), whole[0])
    assert epochs[2:] == whole[1]


def test_too_little_memory_gives_smaller_batches_and_then_a_message(monkeypatch):
    data, run_epoch = styled_graph(looks=60, items=40, users=12), Trainer.run_epoch

    def in_little_memory(trainer, label):
        if trainer.config.batch_size > 1024:
            torch.empty(2**60, dtype=torch.uint8)
        return run_epoch(trainer, label)

    monkeypatch.setattr(Trainer, "run_epoch", in_little_memory)
    assert trained(data, "mf", epochs=1).card.config["batch_size"] == 1024
    with pytest.raises(ModelError, match="not enough memory to train on cpu"):
        trained(data, "mf", epochs=1, batch_size=2**20)


def test_several_processes_need_a_snapshot(tmp_path, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(InputError, match="--snapshot"):
        Shop(tmp_path).train()


def test_two_processes_match_one_and_resume_after_one_is_killed(snapshot, tmp_path):
    settings = SETTINGS | {"dropout": 0}  # The only chance that each process draws for itself.
    launcher = "torch.distributed.run --nproc-per-node 2 --max-restarts 1 --local-addr 127.0.0.1"
    command = [sys.executable, "-m", *launcher.split(), "--rdzv-backend", "c10d"]
    command += ["--rdzv-endpoint", "127.0.0.1:0", "-m", "graphrec", "train", "--device", "cpu"]
    command += ["--snapshot", snapshot, "--workspace", tmp_path / "team"]
    command += [f"--set={key}={value}" for key, value in settings.items()]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": LOOPBACK}
    with (tmp_path / "log").open("w") as log:
        torchrun = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT, env=environment)
    try:
        while torchrun.poll() is None and not any(tmp_path.glob(FIRST_CHECKPOINT)):
            time.sleep(0.01)
        torchrun.children()[-1].kill()
        status = torchrun.wait()
    finally:
        if torchrun.poll() is None:
            torchrun.terminate()
    printed = (tmp_path / "log").read_text()
    assert status == 0, printed
    assert "Resuming: scorer" in printed
    assert printed.count("Model 1 is live") == 1

    together = Shop(tmp_path / "team").workspace.models.load(1)
    alone = train(tmp_path / "alone", snapshot, dropout=0)
    for name, curve in alone.card.curves.items():
        assert together.card.curves[name][:4] == pytest.approx(curve[:4], abs=0.01)


def test_an_encoder_halves_a_batch_that_does_not_fit():
    from graphrec.encode.networks import in_batches_that_fit

    def in_room_for(most):
        def encode(batch):
            if len(batch) > most:
                raise torch.OutOfMemoryError
            return np.array(batch)

        return encode

    assert in_batches_that_fit(in_room_for(2), range(9)).tolist() == list(range(9))
    with pytest.raises(ModelError, match="not enough memory for the encoder"):
        in_batches_that_fit(in_room_for(0), range(9))
