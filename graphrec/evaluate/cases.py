"""Case studies: test queries with the lists that they got, in pictures."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graphrec.domain import item_name
from graphrec.evaluate.held_out import ANY_SLOT, Queries
from graphrec.evaluate.protocols import model_lists
from graphrec.model.factors import NOBODY
from graphrec.photos import PhotoStore
from graphrec.recommend.recommender import Recommender

_LOOKED_AT, _CASES, _SHOWN, _NEAR = 200, 4, 5, 20
_THUMBNAIL = (120, 160)


@dataclass(frozen=True)
class Picture:
    label: str
    jpeg: str | None  # In base64.
    right: bool


@dataclass(frozen=True)
class Case:
    caption: str  # It names no user, since a report is passed around.
    given: list[Picture]
    listed: list[Picture]
    wanted: list[Picture]


def find_cases(
    recommender: Recommender, asked: Mapping[str, Queries], photos: PhotoStore
) -> dict[str, list[Case]]:
    queries = asked.get("goes with") or asked.get("for user")
    if not queries:
        return {}
    ids = queries.field.ids

    def pictures(places: Sequence[int] | np.ndarray, right: np.ndarray) -> list[Picture]:
        shown = [place for place in places if place != NOBODY]
        details = recommender.details(list(ids[shown]))
        return [
            Picture(
                item_name(item["title"], item["category"] or item["id"]),
                _jpeg(photos, item["photo"]),
                place in right,
            )
            for place in shown
            if (item := details.get(ids[place]))
        ]

    def case(caption: str, query: Queries, listed: np.ndarray, right: np.ndarray) -> Case:
        rows = (query.context[0], listed[:_SHOWN], right[:_SHOWN])
        return Case(caption, *(pictures(row, right) for row in rows))

    sample = queries[np.random.default_rng(0).permutation(len(queries))[:_LOOKED_AT]]
    cases: dict[str, list[Case]] = {"Hits": [], "Near misses": []}
    for row, listed in enumerate(model_lists(sample, _NEAR)):
        query = sample[np.array([row])]
        if len(ranks := 1 + np.flatnonzero(np.isin(listed, query.answers.indices))):
            group = cases["Hits" if ranks[0] <= _SHOWN else "Near misses"]
            if len(group) < _CASES:
                group.append(
                    case(f"Right at rank {ranks[0]}", query, listed, query.answers.indices)
                )

    known = sample[np.flatnonzero(queries.field.model.user_numbers(sample.users) != NOBODY)]
    two = np.unique(known.users, return_index=True)[1][:2]
    if len(two) == 2 and known.wanted[0] != ANY_SLOT:
        pair = known[two[[0, 0]]]
        pair.users[1] = known.users[two[1]]
        cases["The same pieces for two users"] = [
            case(caption, pair, listed, two[:0])
            for caption, listed in zip(
                ("One user", "Another"), model_lists(pair, _SHOWN), strict=True
            )
        ]
    return {heading: group for heading, group in cases.items() if group}


def _jpeg(photos: PhotoStore, digest: str | None) -> str | None:
    if not digest or not photos.path(digest).exists():
        return None
    photo = photos.open(digest)
    photo.thumbnail(_THUMBNAIL)
    photo.save(content := io.BytesIO(), "JPEG", quality=80)
    return base64.b64encode(content.getvalue()).decode()
