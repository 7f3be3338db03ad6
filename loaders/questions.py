"""Rows to score: a user, given items and a candidate; with a question and a label to be judged."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from graphrec.errors import InputError
from graphrec.loaders.formats import iqon
from graphrec.loaders.tables import column_key, read_table

_LABELS = {"1": True, "true": True, "1.0": True, "0": False, "false": False, "0.0": False}


def read_rows_to_score(path: Path) -> pd.DataFrame:
    """Every column of the file, as text, under the file's own column names."""
    rows = read_table(path, lambda header: "candidate" in header, own_names=True)
    if rows is None:
        raise InputError(f"{path} has no header with candidate, and perhaps user_id and context.")
    empty = rows.rename(columns=column_key).candidate.eq("")
    if empty.any():
        raise InputError(f"{path}, line {empty.idxmax()}: candidate is empty.")
    return rows


def as_queries(
    rows: pd.DataFrame, user_id: Callable[[str], str]
) -> tuple[list[str | None], list[list[str]], list[str]]:
    """The users, contexts and candidates of such rows. `user_id` gives a user's stored id."""
    keyed = rows.rename(columns=column_key)
    if "candidate" not in keyed:
        raise InputError("Rows to score need a candidate column.")
    cells = keyed.reindex(columns=["user_id", "context", "candidate"]).astype("str").fillna("")
    contexts = [
        [i.strip() for i in cell.split("|") if i.strip()] for cell in cells.context.tolist()
    ]
    return (
        [user_id(user) if user else None for user in cells.user_id.tolist()],
        contexts,
        cells.candidate.tolist(),
    )


def read_questions(path: Path) -> pd.DataFrame:
    """Rows to score with a `question` and a boolean `label`: one true candidate a question."""
    if read_table(path, lambda header: "candidate" in header) is None:
        return _iqon_questions(path)
    rows = read_rows_to_score(path).rename(columns=column_key)
    if not {"question", "label"} <= {*rows}:
        raise InputError(f"{path} needs the columns question and label.")
    if rows.empty:
        raise InputError(f"{path} has no questions under its header.")
    labels = rows.label.str.lower().map(_LABELS)
    if labels.isna().any():
        raise InputError(f"{path}, line {labels.isna().idxmax()}: label must be 1 or 0.")
    rows = rows.assign(label=labels.astype(bool))
    questions = rows.groupby("question").label
    unsound = (questions.transform("sum") != 1) | (questions.transform("size") < 2)
    if unsound.any():
        raise InputError(
            f"{path}, line {unsound.idxmax()}: a question needs one row with label 1, "
            "and at least one with 0."
        )
    return rows


def _iqon_questions(path: Path) -> pd.DataFrame:
    rows = iqon.read_rows(path)
    if rows is None:
        raise InputError(
            f"{path} needs the columns question, user_id, context, candidate and label, "
            "or IQON3000's rows of user, top, bottom and negative."
        )
    asked = pd.DataFrame({"question": rows.index, "user_id": rows.user, "context": rows.top})
    return pd.concat(
        [
            asked.assign(candidate=rows.bottom, label=True),
            asked.assign(candidate=rows.negative, label=False),
        ]
    )
