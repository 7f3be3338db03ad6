"""The ratios of docs/speed.md: python -m benchmarks.speed DATA_FOLDER

The two sides of each comparison run in turn, each in a process of its own, on the same data
and threads. Needs `pip install cornac implicit`.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path
from statistics import median

from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import CLOCK, Result, python

PARTS = ("vbpr", "lightgcn", "top20", "database", "retrain", "processes", "scale")


def print_row(repeats: tuple[Result, ...]) -> None:
    """Medians, with the range of the ratio."""

    def cell(side: str) -> str:
        sides = [getattr(result, side) for result in repeats]
        seconds, memory = (median(s[name] for s in sides) for name in ("seconds", "gigabytes"))
        return f"{seconds:.2f} s, {memory:.2f} GB"

    ratios = sorted(result.ours["seconds"] / result.other["seconds"] for result in repeats)
    ratio, first = median(ratios), repeats[0]
    spread = f" ({ratios[0]:.2f}–{ratios[-1]:.2f})" if len(ratios) > 1 else ""
    goal = f"{first.most:.2f}, {'met' if ratio <= first.most else 'missed'}" if first.most else ""
    cells = first.label, cell("ours"), cell("other"), f"{ratio:.2f}{spread}", goal, first.remark
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds hm, ifashion and mango")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--scale", type=float, default=10, help="of the generated shop")
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall", help="cpu, if busy")
    parser.add_argument("--work", type=Path, default=Path("build/speed"))
    given = parser.parse_args()
    threads = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
    os.environ |= dict.fromkeys(threads, str(given.threads)) | {CLOCK: given.clock}
    setting = Setting(given.data, given.work.resolve(), given.device, given.scale)
    if given.device != "cpu":
        asked = f"import torch; print(torch.cuda.get_device_name({given.device!r}))"
        print(python("-c", asked)["printed"])
    print(f"{given.threads} threads, {given.clock} clock, {given.repeats} repeats\n")
    print("| | ours | other | ratio | goal | |\n" + "| --- " * 6 + "|", flush=True)
    for name in given.parts:
        part = import_module(f"benchmarks.speed.{name}")
        for repeats in zip(*(list(part.run(setting)) for _ in range(given.repeats)), strict=True):
            print_row(repeats)


main()
