"""The public data sets, and the figures that are read off each."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Measure:
    label: str
    arguments: tuple[str, ...]  # Of `graphrec evaluate`; {files} is the folder that was imported.
    task: str  # Part of the name of the task that has the metric.
    metric: str
    part: str = ""


@dataclass(frozen=True)
class DataSet:
    files: Callable[[Path, Path], Path]  # From the data folder and a scratch one.
    measures: tuple[Measure, ...]
    mapping: str = ""


def scrambled_iqon(data: Path, scratch: Path, listed: bool = False) -> Path:
    """IQON3000's ids run in listing order, which gives answers away. So renumber and shuffle."""
    random = np.random.default_rng(0)
    splits = {
        name: pd.read_csv(data / "iqon3000" / f"{name}.csv", header=None)
        for name in ("train", "valid", "test")
    }
    rows = pd.concat(splits.values())
    users, items = (np.unique(rows[columns]) for columns in ([0], [1, 2, 3]))
    new_user, new_item = (pd.Series(random.permutation(len(ids)), ids) for ids in (users, items))
    scratch.mkdir(parents=True, exist_ok=True)
    for name, split in splits.items():
        renamed = pd.concat([split[n].map(new_item if n else new_user) for n in split], axis=1)
        renamed.sample(frac=1, random_state=0).to_csv(
            scratch / f"{name}.csv", header=False, index=False
        )
    if listed:
        times = pd.Timestamp("2012-01-01") + pd.to_timedelta(np.arange(len(items)) * 20, "min")
        pd.DataFrame({"item_id": new_item, "listed_at": times}).to_csv(
            scratch / "items.csv", index=False
        )
    return scratch


_IQON_QUESTIONS = ("{files}/test.csv",)
_IQON_AUC = Measure("AUC", _IQON_QUESTIONS, "test.csv", "auc")
_RECALL_12 = (Measure("recall@12", ("-k", "12"), "for user, whole", "recall@12"),)

DATA_SETS = {
    "iqon": DataSet(
        scrambled_iqon,
        (
            _IQON_AUC,
            Measure("AUC, not repeats", _IQON_QUESTIONS, "test.csv", "auc", "not repeats"),
            Measure("MRR of 5", ("--slot", "bottom"), "drawn", "mrr of 5"),
            Measure("MRR of 50", ("--slot", "bottom"), "drawn", "mrr of 50"),
        ),
    ),
    "iqon-listed": DataSet(lambda data, scratch: scrambled_iqon(data, scratch, True), (_IQON_AUC,)),
    "mango": DataSet(
        lambda data, _: data / "mango",
        (
            Measure("FITB", ("{files}/fitb_test.csv",), "fitb", "fitb"),
            Measure("FITB, new items", ("{files}/fitb_test.csv",), "fitb", "fitb", "new items"),
        ),
        "mango",
    ),
    "ifashion": DataSet(
        lambda data, _: data / "ifashion",
        tuple(Measure(m, ("-k", "20"), "outfits, whole", m) for m in ("recall@20", "ndcg@20")),
        "ifashion",
    ),
    "hm-week": DataSet(lambda data, _: data / "hm", _RECALL_12, "hm-week"),
    "hm-two-years": DataSet(lambda data, _: data / "hm", _RECALL_12, "hm-two-years"),
}
