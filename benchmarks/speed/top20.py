"""iFashion: every user's best 20 outfits, from the same vectors, against implicit."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.sparse as sparse

from benchmarks.speed.course import Course
from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, Stopwatch, apart
from graphrec.device import reusing_memory
from graphrec.model.bulk import rank_in_bulk
from graphrec.model.factors import NOBODY, OUTFIT
from graphrec.model.model import Model
from graphrec.train.trainer import GRAPH, SCORER

_K = 20


def run(setting: Setting) -> Iterator[Result]:
    model = setting.work / "ifashion.model"
    if not model.exists():
        apart(prepare, setting.snapshot("ifashion"), setting.device, model)
    mine, peer = apart(ours, model, setting.device), apart(implicit, model)
    shared = [len({*a} & {*b}) for a, b in zip(mine.pop("lists"), peer.pop("lists"), strict=True)]
    remark = f"{np.mean(shared) / _K:.2%} of the exact lists"
    yield Result("top 20 for all users, against implicit", mine, peer, 1 / 2, remark)


def prepare(snapshot: str, device: str, path: str) -> Figures:
    course = Course(snapshot, device)
    with reusing_memory():
        model = course.model([course.after_one_epoch(name) for name in (SCORER, GRAPH)])
    replace(model, history=course.history).save(Path(path))
    return {}


def ours(path: str, device: str) -> Figures:
    model, users, outfits, seen = _question(path)
    watch = Stopwatch()
    ranked = rank_in_bulk(model, users, np.full((len(users), 1), NOBODY), outfits, seen, _K, device)
    return {"seconds": watch.seconds, "lists": ranked.places.tolist()}


def implicit(path: str) -> Figures:
    from implicit.cpu.als import AlternatingLeastSquares

    model, users, outfits, seen = _question(path)
    factors, weight = model.factors, model.prior_weight(["outfits"])
    biases = factors.item_bias + weight * model.prior
    peer = AlternatingLeastSquares()
    peer.user_factors = np.column_stack([factors.users[users], np.ones(len(users), np.float32)])
    peer.item_factors = np.column_stack([factors.items, biases])[outfits]
    owned, watch = sparse.csr_matrix(seen), Stopwatch()
    places, _ = peer.recommend(users, owned, _K)
    return {"seconds": watch.seconds, "lists": places.tolist()}


def _question(path: str) -> tuple[Model, np.ndarray, np.ndarray, sparse.csr_array]:
    model = Model.load(Path(path))
    outfits = np.flatnonzero(model.factors.slots[:-1] == OUTFIT)
    assert model.history is not None
    return model, np.arange(len(model.user_ids)), outfits, model.history[:, outfits].tocsr()
