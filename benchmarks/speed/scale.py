"""Each step on a generated shop of `--scale` times iFashion, against one of a tenth of that."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Figures, Result, graphrec

_IFASHION = (53_897, 27_694, 42_563, 876_905)  # Users, outfits, items and events.
_SLOTS, _STYLES = ("top", "bottom", "shoes", "bag"), 50
_LOYALTY = 0.8  # How often a choice stays within a style.
_EPOCHS = 2  # Early stopping would give the two sizes different numbers.


def run(setting: Setting) -> Iterator[Result]:
    small, large = (_steps(setting, setting.scale * share) for share in (0.1, 1))
    for step, figures in large.items():
        yield Result(
            f"{step}, {setting.scale:g} times iFashion against a tenth", figures, small[step], 12
        )


def write_shop(folder: Path, scale: float) -> None:
    """Users and outfits each have a style, and a few of every style are far more popular."""
    random = np.random.default_rng(0)
    users, outfits, items, events = (int(scale * count) for count in _IFASHION)

    def choices(choosers: np.ndarray, count: int) -> np.ndarray:
        loyal = random.random(len(choosers)) < _LOYALTY
        style = np.where(loyal, choosers % _STYLES, random.integers(_STYLES, size=len(choosers)))
        return (random.random(len(choosers)) ** 2 * (count // _STYLES)).astype(
            int
        ) * _STYLES + style

    pieces, whole = np.divmod(np.arange(outfits * len(_SLOTS)), outfits)
    who = random.integers(users, size=events)
    tables = {
        "items": {"item_id": np.arange(items), "slot": np.resize(_SLOTS, items)},
        "outfits": {
            "outfit_id": whole,
            "item_id": choices(whole, items // len(_SLOTS)) * len(_SLOTS) + pieces,
        },
        "interactions": {"user_id": who, "outfit_id": choices(who, outfits)},
    }
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)


def _steps(setting: Setting, scale: float) -> dict[str, Figures]:
    write_shop(files := setting.folder("generated"), scale)
    commands = {
        "import": ("import", files),
        "export": ("export", setting.work / "generated.snapshot"),
        "train": ("train", "--set", f"epochs={_EPOCHS}", "--device", setting.device),
        "recommend": ("recommend", "--user", "0", "--outfits"),
    }
    with setting.workspace("generated") as workspace:
        figures = {}
        for step, command in commands.items():
            figures[step] = run = graphrec(workspace, *command)
            cost = f"{run['seconds']:.0f} s, {run['gigabytes']:.1f} GB"
            print(f"{step} at {scale:g} times iFashion: {cost}", file=sys.stderr)
        return figures
