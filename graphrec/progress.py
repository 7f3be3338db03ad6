"""Progress on standard error. Remarks go through the `graphrec` logger."""

import logging
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from tqdm import tqdm

log = logging.getLogger("graphrec")


def bar(label: str, total: int, unit: str, steps: Iterable[Any] | None = None) -> tqdm:
    """A progress bar that stays out of sight for quick work, and is sparse in a log file."""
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
