"""The facade's answers as the API gives them: each item has its thumbnail's URL."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from graphrec.api.caller import Caller
from graphrec.looks import answers as looks
from graphrec.recommend.answers import Recommendations, Result
from graphrec.web.assets import thumbnail_url

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Item(Result):
    """An item, or an outfit with its pieces' ids in `items`."""

    thumbnail: str | None = None


@dataclass(frozen=True)
class ItemList(Recommendations):
    results: list[Item]  # type: ignore[assignment]


@dataclass(frozen=True)
class Look(looks.Look):
    items: list[Item]  # type: ignore[assignment]


@dataclass(frozen=True)
class LookList(looks.LookList):
    results: list[Look]  # type: ignore[assignment]


@dataclass(frozen=True)
class Judgement(looks.Judgement):
    items: list[Item]  # type: ignore[assignment]


def item_list(caller: Caller, found: Recommendations) -> ItemList:
    _count(caller, found)
    return _as(ItemList, found, results=_items(caller, found.results))


def look_list(caller: Caller, found: looks.LookList) -> LookList:
    _count(caller, found)
    results = [_as(Look, look, items=_items(caller, look.items)) for look in found.results]
    return _as(LookList, found, results=results)


def judgement(caller: Caller, found: looks.Judgement) -> Judgement:
    return _as(Judgement, found, items=_items(caller, found.items))


def _as(kind: type[Answer], found: object, **changes: object) -> Answer:
    return kind(**vars(found) | changes)


def _items(caller: Caller, results: Sequence[Result]) -> list[Item]:
    base = caller.base_url
    return [
        Item(**vars(result), thumbnail=base + thumbnail_url(result.photo) if result.photo else None)
        for result in results
    ]


def _count(caller: Caller, found: Recommendations | looks.LookList) -> None:
    labels = (str(flag).lower() for flag in (found.personal, found.degraded))
    caller.service.metrics.answers.labels(*labels).inc()
