"""Old files must not bring an erased user back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from graphrec.loaders.sheet import Sheet
from graphrec.store.erasures import digest_of, erasures
from graphrec.store.graph import Graph


def without_erased(
    erased: Mapping[str, int], sheets: Sequence[Sheet], notes: list[str]
) -> tuple[list[Sheet], list[str]]:
    """The sheets less what users did before their erasure, and those who have done more since."""
    kept, returned, left_out = [], set(), 0
    for sheet in sheets:
        rows = sheet.rows
        if erased and "user_id" in rows:
            times = {user: erased.get(digest_of(user)) for user in rows.user_id.dropna().unique()}
            erased_at = rows.user_id.map(times).astype(float)
            old = _from_before(erased_at, sheet)
            returned.update(rows.user_id[erased_at.notna() & ~old])
            left_out += int(old.sum())
            rows = rows[~old]
        kept.append(replace(sheet, rows=rows))
    if left_out:
        notes.append(f"Rows left out, as their users have been erased: {left_out:,}.")
    return kept, sorted(returned)


def erase_again(graph: Graph, earlier: Mapping[str, int], sheets: Sequence[Sheet]) -> None:
    """An erasure waits for no import, which may then have written the user's rows after it."""
    now = erasures(graph) if sheets else {}
    if not (late := {digest for digest, _ in now.items() - earlier.items()}):
        return
    for sheet in sheets:
        rows = sheet.rows.reindex(columns=["user_id", "outfit_id"])
        users = [user for user in rows.user_id.dropna().unique() if digest_of(user) in late]
        if sheet.table == "outfits":
            for outfit in rows.outfit_id[rows.user_id.isin(users)].unique():
                graph.write("writes/remove_outfit", id=outfit)
        for user in users:
            graph.write("writes/erase", user=user, digest=digest_of(user), again=True)


def _from_before(erased_at: pd.Series, sheet: Sheet) -> pd.Series:
    """A row with no time counts as old."""
    is_outfits = sheet.table == "outfits"
    column = "created_at" if is_outfits else "timestamp"
    at = sheet.rows.reindex(columns=[column])[column].astype(float)
    if is_outfits:  # The creator and the time may stand on any one of an outfit's rows.
        outfits = sheet.rows.outfit_id.to_numpy()
        erased_at, at = (times.groupby(outfits).transform("first") for times in (erased_at, at))
    return erased_at.notna() & ~(at > erased_at)
