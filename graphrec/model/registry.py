"""A workspace's model versions: numbered files, and the order in which they went live."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.errors import NotFoundError
from graphrec.files import write_atomically
from graphrec.model.card import MODEL_FILE, Card

if TYPE_CHECKING:
    from graphrec.model.model import Model


@dataclass(frozen=True)
class Version:
    version: int
    live: bool
    path: Path
    card: Card


class Registry:
    """Callers hold the workspace's lock while they change it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._history_file = folder / "live.json"

    def versions(self) -> list[Version]:
        return [self.describe(version) for version in self._numbers()]

    def describe(self, version: int) -> Version:
        card = Card(**MODEL_FILE.load(self.path(version), only="card")["card"])
        return Version(version, version == self.live(), self.path(version), card)

    def live(self) -> int | None:
        return next(reversed(self._history()), None)

    def path(self, version: int) -> Path:
        return self.folder / f"{version}.safetensors"

    def load(self, version: int) -> "Model":
        from graphrec.model.model import Model

        return Model.load(self.path(version))

    def stamp(self, version: int) -> object:
        """Changes when `load` would give another model."""
        return self.path(version).stat().st_mtime_ns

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
        model.save(self.path(version))
        return version

    def promote(self, version: int) -> None:
        if self.resolve(version) != self.live():
            self._save_history([*self._history(), version])

    def rollback(self) -> int:
        """Make live the model that was live before this one."""
        history = self._history()[:-1]
        if not history:
            raise NotFoundError("No model was live before this one.")
        self.resolve(history[-1])
        self._save_history(history)
        return history[-1]

    def _numbers(self) -> list[int]:
        names = (path.stem for path in self.folder.glob("*.safetensors"))
        return sorted(int(name) for name in names if name.isdecimal())

    def _history(self) -> list[int]:
        return json.loads(self._history_file.read_text()) if self._history_file.exists() else []

    def _save_history(self, history: list[int]) -> None:
        write_atomically(self._history_file, json.dumps(history).encode())
