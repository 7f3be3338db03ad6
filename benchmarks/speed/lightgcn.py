"""iFashion: the time to the validation recall that PyG's LightGCN has after ten minutes."""

import sys
from collections.abc import Iterator

from benchmarks.pyg_lightgcn import PygLightGCN
from benchmarks.speed.course import Course
from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, Stopwatch, apart
from graphrec.device import reusing_memory
from graphrec.train.trainer import GRAPH

_SECONDS, _CHECKS = 600, 10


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
    """Its best at any check."""
    course, checks = Course(snapshot, device), []
    watch = Stopwatch()
    peer = PygLightGCN(course.history, course.device)
    for check in range(1, _CHECKS + 1):
        while watch.seconds < _SECONDS * check / _CHECKS:
            peer.step()
        seconds = watch.seconds
        with watch.paused():
            checks.append((course.recall(course.model_of(*peer.vectors())), seconds))
            print(f"LightGCN, {seconds:.0f} s: {checks[-1][0]:.4f}", file=sys.stderr)
    return {"seconds": watch.seconds, "figure": max(checks)[0], "best_at": max(checks)[1]}
