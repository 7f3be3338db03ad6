"""Mango: two processes under torchrun against one, and a GPU's scores against the CPU's."""

import json
import os
from collections.abc import Iterator

from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, python

_TORCHRUN = "-m torch.distributed.run --nproc-per-node 2 --local-addr 127.0.0.1 --rdzv-backend c10d"
_SETTINGS = ("epochs=5", "ranker=false", "refit=false")


def run(setting: Setting) -> Iterator[Result]:
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    one, other_seed = (_train(setting, "cpu", seed) for seed in (0, 1))
    two = _train(setting, "cpu", 0, *_TORCHRUN.split(), "--rdzv-endpoint", "127.0.0.1:0")
    noise = f"against {one['auc']:.4f}, or {other_seed['auc']:.4f} with another seed"
    yield Result("two processes, against one", two, one, None, f"AUC {two['auc']:.4f} {noise}")
    if setting.device != "cpu":
        gpu = _train(setting, setting.device, 0)
        yield Result("the GPU, against the CPU", gpu, one, None, f"AUC {gpu['auc']:.4f} {noise}")


def _train(setting: Setting, device: str, seed: int, *launcher: str) -> Figures:
    figures = python(
        *(*launcher, "-m", "graphrec", "train", "--json", "--device", device),
        *("--snapshot", setting.snapshot("mango"), "--workspace", setting.folder("processes")),
        *(f"--set={change}" for change in (*_SETTINGS, f"seed={seed}")),
    )
    validation = json.loads(figures["printed"])["card"]["validation"]
    return figures | {"auc": validation["goes_with"]["auc"]}
