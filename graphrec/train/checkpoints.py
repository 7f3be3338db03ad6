"""Work in progress, on disk, so that an interrupted training goes on to the same result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from safetensors import SafetensorError

from graphrec.errors import InputError
from graphrec.model.model import Model
from graphrec.model.storage import flattened, nested
from graphrec.progress import log
from graphrec.tensorfile import TensorFormat
from graphrec.train.team import ALONE, Team

_FORMAT = TensorFormat("checkpoint", version=1)
_WORK_PER_SAVE = 30  # Training runs at least so many times as long as saving it does.


@dataclass
class Checkpoint:
    """Of one phase. Only a team's leader uses the disk, so its machines need share none."""

    path: Path | None
    team: Team = ALONE
    _due_at: float = 0

    def load(self) -> dict[str, Any] | None:
        return self.team.from_leader(self._read)

    def is_due(self) -> bool:
        return self.path is not None and self.team.leads and monotonic() >= self._due_at

    def save(self, progress: Any) -> None:
        """Takes dictionaries and dataclasses of arrays."""
        if self.path and self.team.leads:
            start = monotonic()
            with unless_unwritable():
                _FORMAT.save(self.path, flattened("", progress))
            self._due_at = monotonic() + _WORK_PER_SAVE * (monotonic() - start)

    def model(self, make: Callable[[], Model]) -> Model:
        """For a phase of the leader's that is saved only whole."""
        if self.path and self.path.exists():
            with suppress(InputError):
                return Model.load(self.path)
        model = make()
        if self.path:
            with unless_unwritable():
                model.save(self.path)
        return model

    def _read(self) -> dict[str, Any] | None:
        if self.path and self.path.exists():
            with suppress(InputError):  # A damaged one only costs its work again.
                saved = nested(_FORMAT.load(self.path))
                log.info(f"Resuming: {self.path.stem}")
                return saved
        return None


@dataclass(frozen=True)
class Checkpoints:
    folder: Path | None  # None keeps nothing.
    team: Team = ALONE

    def of(self, phase: str) -> Checkpoint:
        return Checkpoint(self.folder and self.folder / f"{phase}.safetensors", self.team)

    def within(self, name: str) -> "Checkpoints":
        return Checkpoints(self.folder and self.folder / name, self.team)


NO_CHECKPOINTS = Checkpoints(None)


@contextmanager
def unless_unwritable() -> Iterator[None]:
    """What only saves time later must not end the training now."""
    try:
        yield
    except (InputError, OSError, SafetensorError) as error:
        log.warning(f"The training's state was not saved: {error}")
