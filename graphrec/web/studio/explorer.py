"""The graph explorer. A page holds its first scene; its script asks only for neighbours."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from graphrec.curate.scene import Scene, perspective
from graphrec.web.assets import thumbnail_url
from graphrec.web.studio.desk import REFUSALS, TheDesk

router = APIRouter()


@router.get("/explorer")
def explorer(
    desk: TheDesk, given: Annotated[list[str], Query(default_factory=list)], ask: str = "search"
) -> Response:
    """`ask` is `search`, `reasons`, or the name of a search phrase."""
    explorer, query = desk.shop.studio.explorer, desk.request.query_params
    phrases = {phrase.name: phrase for phrase in explorer.phrases()}
    given, scene, refusal = [item for item in given if item], None, None
    try:
        if ask == "search":
            scene = explorer.search(query["text"]) if query.get("text") else None
        elif ask == "reasons":
            item, user = query.get("item"), query.get("user") or None
            scene = explorer.why(item, user, given) if item else None
        elif ask not in phrases or all(name in query for name in phrases[ask].parameters):
            scene = explorer.ask(ask, query)
    except REFUSALS as error:
        refusal = error
    form = {"ask": ask, "given": given, "phrases": phrases, "blanks": perspective()["suggestions"]}
    return desk.page("explorer", refusal, scene=scene and _as_json(scene), **form)


@router.get("/explorer/neighbours")
def neighbours(
    desk: TheDesk, key: str, step: Annotated[int, Query(ge=0, le=100_000)] = 0
) -> dict[str, Any]:
    return _as_json(desk.shop.studio.explorer.expand(key, step))


def _as_json(scene: Scene) -> dict[str, Any]:
    nodes = [
        asdict(node) | {"photo": node.photo and thumbnail_url(node.photo, 160)}
        for node in scene.nodes.values()
    ]
    links, trails = [*map(asdict, scene.links.values())], [*map(asdict, scene.trails)]
    return {"nodes": nodes, "links": links, "trails": trails, "more": scene.more}
