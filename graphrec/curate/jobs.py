"""Long work, each piece in a process of its own that outlives the server that started it."""

import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from graphrec.curate.job import Job, JobFolder
from graphrec.curate.uploads import Upload, mapping_in, paths_in, save_uploads
from graphrec.errors import InputError, NotFoundError
from graphrec.files import write_atomically
from graphrec.model.config import make_config
from graphrec.workspace import Workspace

JOBS_KEPT = 50
UPLOADS_KEPT = timedelta(days=1)  # They may hold customers' addresses.
_ID = re.compile(r"\d{8}-\d{12}-[0-9a-f]{4}")


class Jobs:
    """One job of a kind runs at a time. `who` is the name to show as its starter."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._root = workspace.folder / "jobs"

    def start_import(
        self,
        files: Sequence[Upload],
        *,
        mapping: str | None = None,
        dry_run: bool = False,
        sync: bool = False,
        skip_bad_rows: bool = False,
        who: str = "",
    ) -> Job:
        with self._new_folder() as folder:
            names = save_uploads(files, folder.upload)
            # Refuse now what the job would refuse.
            mapping_in(folder.upload, mapping)
            paths_in(folder.upload)
            options = {"files": names, "mapping": mapping, "dry_run": dry_run, "sync": sync}
            return self._launch(folder, "import", options | {"skip_bad_rows": skip_bad_rows}, who)

    def import_again(self, id: str, *, skip_bad_rows: bool = False, who: str = "") -> Job:
        """Import the files of a job that only checked them, or that did not finish."""
        earlier = self.get(id)
        if earlier.active or not earlier.has_upload:
            raise InputError("These files are in use or no longer kept. Upload them again.")
        skip = skip_bad_rows or earlier.options["skip_bad_rows"]
        options = earlier.options | {"dry_run": False, "skip_bad_rows": skip}
        with self._new_folder() as folder:
            return self._launch(folder, "import", options, who, upload=self.folder(id).upload)

    def start_enrich(
        self, *, offline: bool = True, max_calls: int | None = None, who: str = ""
    ) -> Job:
        """Unless `offline`, the job states each cost as its `question`, and waits for `answer`."""
        if max_calls is not None and max_calls < 0:
            raise InputError(f"The limit on calls must be 0 or more, not {max_calls}.")
        return self._start("enrich", {"offline": offline, "max_calls": max_calls}, who)

    def start_train(
        self, preset: str = "default", settings: Mapping[str, Any] | None = None, *, who: str = ""
    ) -> Job:
        make_config(preset, settings or {})
        return self._start("train", {"preset": preset, "settings": dict(settings or {})}, who)

    def all(self) -> list[Job]:
        """The newest first."""
        self._drop_old_uploads()
        jobs = []
        for folder in self._folders():
            with suppress(FileNotFoundError):  # Another worker has just cleared it away.
                jobs += [folder.describe()] if folder.pid.exists() else []
        return jobs

    def get(self, id: str) -> Job:
        return self.folder(id).describe()

    def folder(self, id: str) -> JobFolder:
        if not _ID.fullmatch(id) or not (self._root / id / "log.txt").exists():
            raise NotFoundError(f"There is no such job. The latest {JOBS_KEPT} are kept.")
        return JobFolder(self._root / id)

    def rejects(self, id: str) -> Path:
        """A CSV file of the rows that an import left out."""
        if not (path := self.folder(id).rejects).exists():
            raise NotFoundError("This job left out no rows.")
        return path

    def answer(self, id: str, number: int, yes: bool) -> dict[str, Any]:
        """Answer the question of this number and no later one. Returns the question."""
        question = self.get(id).question
        if not question or question["number"] != number:
            raise InputError("The job no longer waits for this answer. Look at it again.")
        self.folder(id).write(f"answer-{number}", {"yes": yes})
        return question

    def cancel(self, id: str) -> None:
        """Stop a job as Ctrl-C would. A second call stops it by force."""
        folder = self.folder(id)
        if not (process := folder.process()) or folder.read("outcome"):
            raise InputError("This job has already ended.")
        stop = process.kill if folder.cancelled.exists() else process.terminate
        folder.cancelled.touch()
        with suppress(psutil.NoSuchProcess):
            stop()

    def _start(self, kind: str, options: dict[str, Any], who: str) -> Job:
        with self._new_folder() as folder:
            return self._launch(folder, kind, options, who)

    @contextmanager
    def _new_folder(self) -> Iterator[JobFolder]:
        path = self._root / f"{datetime.now(UTC):%Y%m%d-%H%M%S%f}-{secrets.token_hex(2)}"
        path.mkdir(mode=0o700, parents=True)
        try:
            yield JobFolder(path)
        except BaseException:
            shutil.rmtree(path)
            raise

    def _launch(
        self,
        folder: JobFolder,
        kind: str,
        options: dict[str, Any],
        who: str,
        upload: Path | None = None,
    ) -> Job:
        with FileLock(self._root / "start.lock"):
            if any(job.active and job.kind == kind for job in self.all()):
                raise InputError(f"Another {kind} job is running. Wait for it, or cancel it.")
            if upload:
                upload.rename(folder.upload)
            request = {"kind": kind, "options": options, "who": who, "at": datetime.now(UTC)}
            folder.write("request", request)
            self._spawn(folder)
            for old in self._folders()[JOBS_KEPT:]:
                if not old.process():
                    shutil.rmtree(old.path, ignore_errors=True)
        return folder.describe()

    def _spawn(self, folder: JobFolder) -> None:
        command = [sys.executable, "-m", "graphrec", "job", folder.id]
        with folder.log.open("wb") as log:
            process = psutil.Popen(
                [*command, "--workspace", str(self._workspace.folder)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # The server's Ctrl-C is not for its jobs.
            )
        with suppress(psutil.Error):
            process.nice(10)  # Shoppers' requests come first.
            while process.poll() is None and folder.id not in process.cmdline():
                time.sleep(0.01)  # A new process has no command line for a moment.
        write_atomically(folder.pid, str(process.pid).encode())
        threading.Thread(target=process.wait, daemon=True).start()  # Leave no zombie.

    def _folders(self) -> list[JobFolder]:
        paths = sorted(self._root.glob("*"), reverse=True)
        return [JobFolder(path) for path in paths if _ID.fullmatch(path.name)]

    def _drop_old_uploads(self) -> None:
        oldest = f"{datetime.now(UTC) - UPLOADS_KEPT:%Y%m%d-%H%M%S}"
        for folder in self._folders():
            if folder.id < oldest and folder.upload.exists() and not folder.process():
                shutil.rmtree(folder.upload, ignore_errors=True)
