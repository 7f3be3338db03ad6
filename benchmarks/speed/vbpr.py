"""H&M's week: the time to the best validation AUC of Cornac's VBPR."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

from benchmarks.speed.course import Course
from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, Stopwatch, apart
from graphrec.train.trainer import SCORER

# Those of Cornac's own example, but for batches of 1,024, which are far quicker than its 100.
_SETTINGS = {"k": 10, "k2": 20, "n_epochs": 50, "batch_size": 1024, "learning_rate": 0.005}
_SETTINGS |= {"lambda_w": 1, "lambda_b": 0.01, "lambda_e": 0.0}
_PATIENCE = 3


class _NoBetter(Exception):
    """Cornac's VBPR has no early stopping."""


def run(setting: Setting) -> Iterator[Result]:
    given = setting.snapshot("hm-week"), setting.device
    peer = apart(cornac, *given)
    scorer = apart(ours, *given, peer["figure"])
    remark = f"AUC {scorer['figure']:.4f} against {peer['figure']:.4f}"
    remark += f"; popularity alone has {scorer['popularity']:.4f}"
    yield Result("scorer to the best AUC of Cornac's VBPR", scorer, peer, 1 / 3, remark)


def ours(snapshot: str, device: str, goal: str) -> Figures:
    course = Course(snapshot, device)
    nothing = course.model_of(*(np.zeros((n, 1), np.float32) for n in course.history.shape))
    popularity = {"popularity": course.auc(nothing, "popularity_auc")}
    return course.race(SCORER, course.auc, float(goal), lap=0.25) | popularity


def cornac(snapshot: str, device: str) -> Figures:
    from cornac.data import Dataset, ImageModality
    from cornac.models import VBPR

    course = Course(snapshot, device)
    (users, items), pairs = course.history.shape, course.history.nonzero()
    numbers = ({n: n for n in range(count)} for count in (users, items))
    rows = Dataset(users, items, *numbers, (*pairs, np.ones(len(pairs[0]))), seed=0)
    photos = torch.cat([course.data["item"].photo, course.data["item"].palette], dim=1)
    rows.add_modalities(item_image=ImageModality(features=photos.numpy(), normalized=True).build())
    features = rows.item_image.features.astype(np.float32)

    weights: list[Any] = []  # They are local to its fit, so they are read off its optimiser.
    register_optimizer_step_post_hook(
        lambda optimizer, *_: weights.extend([] if weights else optimizer.param_groups[0]["params"])
    )
    epochs: list[Figures] = []
    batches, watch = rows.uij_iter, Stopwatch()

    def judged_epoch(*arguments: Any, **options: Any) -> Iterator[Any]:
        yield from batches(*arguments, **options)
        seconds = watch.seconds
        with watch.paused():
            bias, user, item, taste, embedding, visual = (w.detach().cpu().numpy() for w in weights)
            model = course.model_of(
                np.column_stack([user, taste, np.ones(users, np.float32)]),
                np.column_stack([item, features @ embedding, bias + features @ visual[:, 0]]),
            )
            epochs.append({"seconds": seconds, "figure": course.auc(model)})
            print(f"VBPR, {seconds:.0f} s: {epochs[-1]['figure']:.4f}", file=sys.stderr)
        if np.argmax([epoch["figure"] for epoch in epochs]) < len(epochs) - _PATIENCE:
            raise _NoBetter

    rows.uij_iter = judged_epoch
    with suppress(_NoBetter):
        VBPR(**_SETTINGS, use_gpu=course.device.type == "cuda", verbose=False, seed=0).fit(rows)
    return max(epochs, key=lambda epoch: epoch["figure"])
