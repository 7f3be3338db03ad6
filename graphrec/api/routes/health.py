"""Liveness, readiness and metrics."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from graphrec.api.endpoint import Group, TheCaller
from graphrec.api.service import Service

route = Group("health")
probes = APIRouter(tags=["health"])  # They need no key.


@dataclass(frozen=True)
class Liveness:
    alive: bool


@dataclass(frozen=True)
class Readiness:
    ready: bool
    model: int | None
    degraded: bool


@probes.get("/healthz", operation_id="liveness")
async def liveness() -> Liveness:
    """The process answers."""
    return Liveness(alive=True)


@probes.get(
    "/readyz",
    operation_id="readiness",
    responses={503: {"model": Readiness, "description": "No model is loaded."}},
)
async def readiness(request: Request, response: Response) -> Readiness:
    """Lists can be given. That stays so while Neo4j is down, which `degraded` tells."""
    service: Service = request.app.state.service
    live = service.shop.live
    ready = live.ready and service.keys.loaded
    response.status_code = 200 if ready else 503
    return Readiness(ready, live.version, live.degraded)


@route("GET /metrics", "metrics")
def metrics(caller: TheCaller) -> PlainTextResponse:
    """The sums of all workers, in Prometheus's text format."""
    return PlainTextResponse(caller.service.metrics.text(), media_type=CONTENT_TYPE_LATEST)
