"""H&M's week through the command line: a retrain after 1% new events, and quick commands."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.speed.setting import Setting
from benchmarks.speed.timing import Result, graphrec, python

_LOG, _LAST_DAY = "transactions_one_week.csv.gz", "2020-09-21"  # The day after it is the test.


def run(setting: Setting) -> Iterator[Result]:
    source, earlier = setting.data.resolve() / "hm", setting.folder("hm-earlier")
    for name in ("articles.csv.gz", "images.zip"):
        shutil.copyfile(source / name, earlier / name)
    rows = pd.read_csv(source / _LOG, dtype=str)
    known = rows[rows.t_dat <= _LAST_DAY].sort_values(["t_dat", "customer_id"])
    rows.drop(known.index[-len(known) // 100 :]).to_csv(earlier / _LOG, index=False)

    with setting.workspace("retrain") as workspace:
        graphrec(workspace, "import", earlier, "--mapping", "hm-week")
        graphrec(workspace, "export", earlier / "encoded.snapshot")  # So that `train` encodes none.
        first = graphrec(workspace, "train", "--device", setting.device)
        graphrec(workspace, "import", source, "--mapping", "hm-week")
        again = graphrec(workspace, "train", "--device", setting.device, "--json")
        assert json.loads(again["printed"])["card"]["started_from"] == 1
        remark = f"test recall@12 {_recall(workspace, 2)} against {_recall(workspace, 1)}"
        yield Result("retrain after 1% new events, against the first", again, first, 1 / 5, remark)
        yield from _quick_commands(workspace, known.customer_id.iloc[0])


def _recall(workspace: Path, version: int) -> str:
    printed = graphrec(workspace, "evaluate", "-k", 12, "--model", version, "--json")["printed"]
    task = next(task for task in json.loads(printed)["tasks"] if "for user, whole" in task["name"])
    return "{value:.4f} ({low:.3f}–{high:.3f})".format(**task["figures"]["recall@12"]["model"])


def _quick_commands(workspace: Path, user: str) -> Iterator[Result]:
    """Each is the second of two runs, by when the files are cached and the queries planned."""
    commands = {
        "import torch": lambda: python("-c", "import torch"),
        "--help": lambda: python("-m", "graphrec", "--help"),
        "stats": lambda: graphrec(workspace, "stats"),
        "recommend": lambda: graphrec(workspace, "recommend", "--user", user),
    }
    runs = {name: [command(), command()][1] for name, command in commands.items()}
    for name, most in (("--help", 1), ("stats", 1), ("recommend", 2)):
        yield Result(f"{name}, against import torch", runs[name], runs["import torch"], most)
