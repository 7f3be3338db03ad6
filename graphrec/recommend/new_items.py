"""Having new items scored from their content, after a write or a change of model while serving.

That needs torch, so it runs in a process of its own. Workers then load the result like any model.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from graphrec.errors import ModelError
from graphrec.files import write_atomically
from graphrec.store.schema import state
from graphrec.workspace import Workspace

QUIET_SECONDS = 2  # Since the last write, so that many are scored together.
LONGEST_WAIT = 30  # Seconds, however many writes follow.
_RETRY_SECONDS = 300


class NewItems:
    """A mark changes with each write and each asking. A file has the last one dealt with."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._asked = workspace.refresh_asked
        self._done = workspace.folder / "scored"
        self._log = workspace.folder / "scored.log"
        self._mark: str | None = None
        self._last_asking = ""
        self._due = self._latest = self._not_before = 0.0
        self._process: subprocess.Popen[bytes] | None = None

    def tend(self) -> None:
        """Call this about every second."""
        if (asking := _text(self._asked)) != self._last_asking:
            self._last_asking, self._not_before = asking, 0  # What failed was another model.
        mark, now = state(self._workspace.graph).get("to_score", "") + asking, time.monotonic()
        if not mark or self._is_done(mark):
            self._mark = None
            return
        if mark != self._mark:
            self._latest = self._latest if self._mark else now + LONGEST_WAIT
            self._mark, self._due = mark, min(now + QUIET_SECONDS, self._latest)
        if now >= max(self._due, self._not_before):
            # Whichever worker gets the lock does it.
            with suppress(Timeout), FileLock(self._workspace.folder / "scored.lock", timeout=0):
                if not self._is_done(mark):
                    self._score(mark)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()

    def _is_done(self, mark: str) -> bool:
        return _text(self._done) == mark

    def _score(self, mark: str) -> None:
        command = [sys.executable, "-m", "graphrec", "models", "refresh"]
        command += ["--workspace", str(self._workspace.folder)]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        with suppress(psutil.Error):
            psutil.Process(self._process.pid).nice(10)  # Requests come first.
        self._mark = None
        if self._process.wait():
            self._not_before = time.monotonic() + _RETRY_SECONDS
            raise ModelError(f"`graphrec models refresh` failed. Its output is in {self._log}.")
        write_atomically(self._done, mark.encode())


def _text(file: Path) -> str:
    return file.read_text() if file.exists() else ""
