"""An item's sizes, in the order of a size chart."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from graphrec.store.graph import Run

_LETTERS = ("xxxs", "xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl", "4xl", "5xl")
_SPELLINGS = {"small": "s", "medium": "m", "large": "l", "2xs": "xxs", "2xl": "xxl", "3xl": "xxxl"}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Size:
    sku: str
    name: str
    left: int | None  # None: as many as anyone wants.


def read_sizes(run: Run, items: Iterable[str]) -> dict[str, list[Size]]:
    sizes = defaultdict(list)
    for row in run("shopping/sizes", items=list(items)):
        left = None if row["left"] is None else max(0, int(row["left"]))
        sizes[row["item"]].append(Size(row["sku"], row["name"] or "One size", left))
    for chart in sizes.values():
        chart.sort(key=lambda size: chart_order(size.name))
    return sizes


def chart_order(name: str) -> tuple[int, list[float], str]:
    """Letters from small to large, then numbers, then the rest."""
    name = name.strip().casefold()
    if (letters := _SPELLINGS.get(name, name)) in _LETTERS:
        return 0, [_LETTERS.index(letters)], name
    numbers = [float(number) for number in _NUMBER.findall(name)]
    return 1 if numbers else 2, numbers, name
