"""Progress on standard error. Remarks go through the `graphrec` logger."""

import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

log = logging.getLogger("graphrec")


@dataclass(frozen=True)
class Progress:
    label: str
    done: int
    total: int
    unit: str


class _Watched(tqdm):
    watcher: Callable[[Progress | None], None] | None = None

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if _Watched.watcher:
            ended = msg == ""
            _Watched.watcher(None if ended else Progress(self.desc, self.n, self.total, self.unit))
        return False


def report_to(watcher: Callable[[Progress | None], None] | None) -> None:
    """Draw no bars in this process. Tell `watcher` instead, and tell it None when one ends."""
    _Watched.watcher = watcher


def bar(label: str, total: int, unit: str, steps: Iterable[Any] | None = None) -> tqdm:
    """A progress bar that stays out of sight for quick work, and is sparse in a log file."""
    if _Watched.watcher:
        return _Watched(steps, desc=label, total=total, unit=unit, leave=False, mininterval=0.5)
    terminal = sys.stderr.isatty()
    return tqdm(
        steps,
        desc=label,
        total=total,
        unit=f" {unit}",
        leave=False,
        delay=1 if terminal else 10,
        mininterval=0.2 if terminal else 20,
        maxinterval=60,
    )


def examples(names: Sequence[object], most: int = 5) -> str:
    """The first few of a list, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more
