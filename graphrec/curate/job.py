"""A job is a folder, so that any worker of the server can tell how it stands, even after a restart.

request.json   what was asked, and by whom          log.txt        what the process has said
pid            the process that does it             progress.json  its bar, while it has one
question.json  a cost that awaits a yes             answer-N.json  the answer to question N
cancelled      someone asked it to stop             outcome.json   how it ended
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import psutil

from graphrec.files import write_atomically
from graphrec.progress import Progress

State = Literal["running", "asking", "cancelling", "done", "failed", "cancelled"]

_LOG_TAIL = 16_000  # Bytes.
_DIED = (
    "The job's process ended without a word. It was killed, perhaps for lack of memory, "
    "or the machine was restarted. Start it again."
)


@dataclass(frozen=True)
class Job:
    id: str
    kind: str  # import, enrich or train.
    options: dict[str, Any]
    who: str
    state: State
    started_at: datetime
    ended_at: datetime | None  # Unknown if its process died.
    progress: Progress | None
    question: dict[str, Any] | None  # While asking: its `number`, and an `Estimate`'s fields.
    result: dict[str, Any] | None  # The report of the step, as JSON has it.
    error: str | None
    bad_rows: list[dict[str, Any]]  # The first of them: `file`, `line` and `cause`.
    bad_row_count: int
    log: list[str]  # Its last lines.
    has_upload: bool  # Whether its files are still here, to be imported.

    @property
    def active(self) -> bool:
        return self.state in ("running", "asking", "cancelling")


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.id = path, path.name
        self.upload, self.rejects = path / "upload", path / "rejects.csv"
        self.log, self.cancelled, self.pid = path / "log.txt", path / "cancelled", path / "pid"

    def read(self, name: str) -> Any:
        with suppress(FileNotFoundError):
            return json.loads((self.path / f"{name}.json").read_bytes())

    def write(self, name: str, value: object) -> None:
        write_atomically(self.path / f"{name}.json", json.dumps(value, default=str).encode())

    def process(self) -> psutil.Process | None:
        """Known by its command line, since the pid may by now be another process's."""
        with suppress(FileNotFoundError, psutil.Error):
            process = psutil.Process(int(self.pid.read_text()))
            return process if self.id in process.cmdline() else None
        return None

    def without_paths(self, text: str) -> str:
        """Uploaded files are called by the names that their sender knows."""
        return text.replace(f"{self.upload}/", "").replace(str(self.upload), "The upload")

    def describe(self) -> Job:
        # The process is looked for first: it writes its outcome before it ends.
        alive, outcome = self.process() is not None, self.read("outcome")
        request, question = self.read("request"), self.read("question")
        if question and (outcome or not alive or self.read(f"answer-{question['number']}")):
            question = None
        progress = self.read("progress") if alive and not outcome else None
        if outcome is None and not alive:
            stopped = self.cancelled.exists()
            outcome = {"state": "cancelled"} if stopped else {"state": "failed", "error": _DIED}
        elif outcome is None:
            waiting = "asking" if question else "running"
            outcome = {"state": "cancelling" if self.cancelled.exists() else waiting}
        return Job(
            id=self.id,
            kind=request["kind"],
            options=request["options"],
            who=request["who"],
            state=outcome["state"],
            started_at=datetime.fromisoformat(request["at"]),
            ended_at=datetime.fromisoformat(outcome["at"]) if "at" in outcome else None,
            progress=progress and Progress(**progress),
            question=question,
            result=outcome.get("result"),
            error=outcome.get("error"),
            bad_rows=outcome.get("bad_rows", []),
            bad_row_count=outcome.get("bad_row_count", 0),
            log=self._last_lines(),
            has_upload=self.upload.exists(),
        )

    def _last_lines(self) -> list[str]:
        start = max(0, self.log.stat().st_size - _LOG_TAIL)
        with self.log.open("rb") as log:
            log.seek(start)
            lines = self.without_paths(log.read().decode(errors="replace")).splitlines()
        return [line for line in lines[bool(start) :] if line.strip()]
