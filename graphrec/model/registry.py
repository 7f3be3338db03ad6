"""A workspace's model versions: numbered files, and the order in which they went live."""

import json
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from graphrec.errors import InputError, NotFoundError
from graphrec.files import replacing
from graphrec.model.card import MODEL_FILE, Card
from graphrec.progress import log

if TYPE_CHECKING:
    from graphrec.model.model import Model


@dataclass(frozen=True)
class Version:
    version: int
    live: bool
    path: Path
    card: Card


class Registry:
    """Callers hold the workspace's lock to `add` or `prune`. A swap waits for no import."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._history_file = folder / "live.json"

    def versions(self) -> list[Version]:
        """Those that can be read, so that a damaged file hides no other."""
        versions = []
        for version in self._numbers():
            try:
                versions.append(self.describe(version))
            except InputError as damage:
                log.warning(f"Model {version} is left out: {damage}")
        return versions

    def describe(self, version: int) -> Version:
        card = Card(**MODEL_FILE.load(self.path(version), only="card")["card"])
        return Version(version, version == self.live(), self.path(version), card)

    def live(self) -> int | None:
        return next(reversed(self._history()), None)

    def previous(self) -> int | None:
        """The version that `rollback` would make live."""
        return next(reversed(self._rolled_back()), None)

    def path(self, version: int) -> Path:
        return self.folder / f"{version}.safetensors"

    def newcomers_path(self, version: int) -> Path:
        return self.folder / f"{version}.newcomers.safetensors"

    def load(self, version: int) -> "Model":
        """With the items that have been scored since it was trained."""
        from graphrec.model.model import Model
        from graphrec.model.newcomers import Newcomers

        model, newcomers = Model.load(self.path(version)), self.newcomers_path(version)
        return Newcomers.load(newcomers).added_to(model) if newcomers.exists() else model

    def live_model(self) -> "Model | None":
        """None also if it is damaged, so that training can replace it."""
        with suppress(InputError, NotFoundError):
            return self.load(self.resolve(None))
        return None

    def stamp(self, version: int) -> object:
        """Changes when `load` would give another model."""
        files = self.path(version), self.newcomers_path(version)
        return tuple(file.stat().st_mtime_ns for file in files if file.exists())

    def resolve(self, version: int | None) -> int:
        """The given version if it exists, or the live one."""
        version = self.live() if version is None else version
        if version is None:
            raise NotFoundError("There is no live model yet. Run `graphrec train`.")
        if not self.path(version).exists():
            raise NotFoundError(f"There is no model {version}. See `graphrec models list`.")
        return version

    def add(self, model: "Model") -> int:
        version = max(self._numbers(), default=0) + 1
        self.newcomers_path(version).unlink(missing_ok=True)  # Of a model that was deleted by hand.
        model.save(self.path(version))
        return version

    def promote(self, version: int) -> None:
        with self._changing():
            if self.resolve(version) != self.live():
                self._save_history([*self._history(), version])

    def rollback(self) -> int:
        """Make live the last model that was live before this one, and can still be read."""
        with self._changing():
            if not (history := self._rolled_back()):
                raise NotFoundError("No model that was live before this one is left.")
            self._save_history(history)
        return history[-1]

    def prune(self, keep: int) -> list[int]:
        """Delete all but the newest `keep`, and what serving, rollback and a warm retrain need."""
        with self._changing():
            in_use = {self.live(), self.previous()}
            in_use |= {v.card.started_from for v in self.versions() if v.version in in_use}
            old = [version for version in self._numbers()[:-keep] if version not in in_use]
            for version in old:
                self.newcomers_path(version).unlink(missing_ok=True)
                self.path(version).unlink()
        return old

    def _rolled_back(self) -> list[int]:
        history, live = self._history(), self.live()
        while history and (history[-1] == live or not self._is_readable(history[-1])):
            history.pop()
        return history

    def _is_readable(self, version: int) -> bool:
        with suppress(InputError):
            return bool(self.describe(version))
        return False

    def _changing(self) -> AbstractContextManager:
        return FileLock(self.folder / "live.lock") if self.folder.exists() else nullcontext()

    def _numbers(self) -> list[int]:
        names = (path.stem for path in self.folder.glob("*.safetensors"))
        return sorted(int(name) for name in names if name.isdecimal())

    def _history(self) -> list[int]:
        file = self._history_file
        try:
            return json.loads(file.read_bytes()) if file.exists() else []
        except ValueError:
            raise InputError(
                f"{file} is damaged. Delete it, then run `graphrec models promote VERSION`."
            ) from None

    def _save_history(self, history: list[int]) -> None:
        with replacing(self._history_file, durable=True) as scratch:
            scratch.write_text(json.dumps(history))
