"""Where trainings keep their checkpoints, and the state that a warm retrain starts from."""

import shutil
from pathlib import Path


class Leftovers:
    """All of it only saves time, so any of it may be deleted at any moment."""

    def __init__(self, models_folder: Path) -> None:
        self._folder = models_folder / "training"
        self.kept = self._folder / "kept.safetensors"
        self._checkpoints = self._folder / "checkpoints"

    def checkpoints(self, fingerprint: str) -> Path:
        """The folder for the training with this fingerprint. Those of any other are removed."""
        for other in self._checkpoints.glob("*"):
            if other.name != fingerprint:
                shutil.rmtree(other, ignore_errors=True)
        return self._checkpoints / fingerprint

    def clear_checkpoints(self) -> None:
        shutil.rmtree(self._checkpoints, ignore_errors=True)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
