"""A job's own process: it calls the facade, and leaves its progress and outcome in the folder."""

import shutil
import signal
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import count
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphrec.curate.job import JobFolder
from graphrec.curate.uploads import mapping_in, paths_in
from graphrec.errors import DatabaseError, GraphrecError
from graphrec.ingest.rejects import FILE_NAME as REJECTS
from graphrec.loaders.sheet import BadRowsError
from graphrec.loaders.spreadsheet import from_text, save_csv
from graphrec.progress import log, report_to

if TYPE_CHECKING:
    from graphrec.enrich.llm.outcome import Estimate
    from graphrec.shop import Shop

ANSWER_MINUTES = 10  # Other commands wait meanwhile, so silence soon counts as a no.
_ROWS_KEPT = 200

Outcome = dict[str, Any]


def run_job(shop: "Shop", folder: JobFolder) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    report_to(lambda progress: folder.write("progress", progress and asdict(progress)))
    request = folder.read("request")
    try:
        outcome = {"state": "done"} | _WORK[request["kind"]](shop, folder, **request["options"])
    except KeyboardInterrupt:
        outcome = {"state": "cancelled"}
    except BadRowsError as error:
        outcome = {"state": "failed", "error": "Nothing was imported, since some rows are bad."}
        outcome |= _bad_rows(folder, [asdict(row) for row in error.rows])
    except (GraphrecError, OSError) as error:
        outcome = {"state": "failed", "error": folder.without_paths(str(error))}
    except Exception:
        log.exception("The job failed")
        outcome = {"state": "failed", "error": "The job met an unexpected error. See its log."}
    if "error" in outcome:
        with suppress(DatabaseError):
            told = f"The {request['kind']} job {folder.id} failed: {outcome['error']}"
            shop.journal.note("error", request["who"], told)
    folder.write("outcome", outcome | {"at": datetime.now(UTC)})


def _import(
    shop: "Shop", folder: JobFolder, files: list[str], mapping: str | None, **terms: bool
) -> Outcome:
    rejects = shop.workspace.folder / REJECTS
    chosen = mapping_in(folder.upload, mapping)
    report = shop.import_files(*paths_in(folder.upload), mapping=chosen, **terms)
    notes = [folder.without_paths(note) for note in report.notes if str(rejects) not in note]
    outcome = {"result": asdict(report) | {"notes": notes}}
    if len(notes) < len(report.notes):  # One of them told of rejected rows.
        rows = pd.read_csv(rejects, dtype=str, keep_default_na=False).apply(from_text)
        rows["file"] = rows.file.map(folder.without_paths)
        save_csv(rows, folder.rejects)
        outcome |= _bad_rows(folder, rows.to_dict("records"))
    if not terms["dry_run"]:
        shutil.rmtree(folder.upload)
    return outcome


def _bad_rows(folder: JobFolder, rows: list[dict[str, Any]]) -> Outcome:
    first = [
        {"file": folder.without_paths(row["file"]), "line": int(row["line"]), "cause": row["cause"]}
        for row in rows[:_ROWS_KEPT]
    ]
    return {"bad_rows": first, "bad_row_count": len(rows)}


def _enrich(shop: "Shop", folder: JobFolder, offline: bool, max_calls: int | None) -> Outcome:
    numbers, declined = count(1), []

    def approve(estimate: "Estimate") -> bool:
        log.info(f"Next: {estimate}.")
        if not (yes := _ask(folder, next(numbers), estimate)):
            declined.append(estimate)
        log.info("Approved." if yes else "Not approved, so these calls are not made.")
        return yes

    report = shop.enrich(offline=offline, approve=approve, max_calls=max_calls)
    return {"result": asdict(report) | {"declined": bool(declined)}}


def _ask(folder: JobFolder, number: int, estimate: "Estimate") -> bool:
    folder.write("question", {"number": number, "minutes": ANSWER_MINUTES} | asdict(estimate))
    deadline = time.monotonic() + 60 * ANSWER_MINUTES
    while (answer := folder.read(f"answer-{number}")) is None and time.monotonic() < deadline:
        time.sleep(0.2)
    folder.write("question", None)
    return bool(answer and answer["yes"])


def _train(shop: "Shop", folder: JobFolder, preset: str, settings: dict[str, Any]) -> Outcome:
    trained = shop.train(preset=preset, settings=settings)
    return {
        "result": {"version": trained.version, "live": trained.live, "notes": trained.card.notes}
    }


_WORK: dict[str, Any] = {
    "import": _import,
    "enrich": _enrich,
    "train": _train,
}
