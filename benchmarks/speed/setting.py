"""What the parts of the benchmark share: the data, a folder to work in, and the device."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.timing import graphrec

_FOLDERS = {"hm-week": "hm", "ifashion": "ifashion", "mango": "mango"}


@dataclass(frozen=True)
class Setting:
    data: Path
    work: Path
    device: str
    scale: float

    def snapshot(self, name: str) -> Path:
        """Made once. A machine without Neo4j needs only this file in its work folder."""
        path = self.work / f"{name}.snapshot"
        if not path.exists():
            with self.workspace(name) as workspace:
                graphrec(workspace, "import", self.data / _FOLDERS[name], "--mapping", name)
                graphrec(workspace, "export", path)
        return path

    def folder(self, name: str) -> Path:
        """An empty one."""
        shutil.rmtree(path := self.work / name, ignore_errors=True)
        path.mkdir(parents=True)
        return path

    @contextmanager
    def workspace(self, name: str) -> Iterator[Path]:
        """A new one, with its database running."""
        path = self.folder(f"{name}-workspace")
        try:
            graphrec(path, "db", "start")
            yield path
        finally:
            graphrec(path, "db", "stop")
