"""Model versions side by side."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from graphrec.errors import InputError
from graphrec.web.studio.desk import TheDesk

MOST_COMPARED = 4

router = APIRouter()


@router.get("/models")
def models(desk: TheDesk, compare: Annotated[list[int], Query(default_factory=list)]) -> Response:
    versions = desk.shop.models()[::-1]
    chosen = [version for version in versions if version.version in compare]
    compared = (chosen or sorted(versions, key=lambda version: not version.live))[:MOST_COMPARED]
    cards = [version.card for version in compared]
    names = dict.fromkeys(name for card in cards for name in card.config)
    return desk.page(
        "models",
        versions=versions,
        compared=compared,
        most=MOST_COMPARED,
        previous=desk.shop.workspace.models.previous(),
        tasks=list(dict.fromkeys(task for card in cards for task in card.validation)),
        differing=[name for name in names if len({c.config.get(name) for c in cards}) > 1],
    )


@router.post("/models/promote")
def promote(desk: TheDesk, version: Annotated[int, Form()]) -> Response:
    desk.shop.promote(version, refresh=False)
    return desk.done(f"Made model {version} live", "/studio/models")


@router.post("/models/rollback")
def rollback(desk: TheDesk, to: Annotated[int, Form()]) -> Response:
    if desk.shop.workspace.models.previous() != to:  # A second click must not go back further.
        raise InputError("The live model has changed since. Look at the models again.")
    version = desk.shop.rollback(refresh=False)
    return desk.done(f"Rolled back to model {version}", "/studio/models")
