"""The application: the API's routes, with the web pages behind them."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from graphrec import web
from graphrec.api import cors
from graphrec.api.caller import TOKEN_HEADER
from graphrec.api.observer import Observer
from graphrec.api.options import ServeOptions
from graphrec.api.refusals import Refusal
from graphrec.api.routes import catalog, events, health, lists, looks, models, rules, users
from graphrec.api.service import Service
from graphrec.shop import Shop

_GROUPS = (lists, looks, events, catalog, rules, users, models, health)
_ABOUT = (
    "What goes with what, for whom, and why. Send a key as `Authorization: Bearer KEY`; "
    "each route's `x-scopes` are the scopes that open it."
)


class Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        description["components"]["securitySchemes"]["user_token"] = {
            "type": "apiKey",
            "in": "header",
            "name": TOKEN_HEADER,
            "description": "A JWT that lets a storefront key act for one user or visitor.",
        }
        return description


def create_app(shop: Shop, options: ServeOptions) -> FastAPI:
    service = Service(shop, options)
    # An application of its own, so that the API meets no cookie, CSRF check or error page.
    site = FastAPI(openapi_url=None)
    site.state.public_url = options.public_url
    web.install(site, shop, options.shop)
    when_loaded: list[Callable[[], None]] = []

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with service.running():
            async with site.router.lifespan_context(site):
                for call in when_loaded:
                    call()
                yield

    async def elsewhere(scope: Scope, receive: Receive, send: Send) -> None:
        if f"{scope['path']}/".startswith("/v1/"):
            raise HTTPException(404)
        del scope["router"]  # So that the pages' `url_for` finds their own routes.
        await site(scope, receive, send)

    app = Api(
        title="graphrec",
        version=version("graphrec"),
        description=_ABOUT,
        docs_url=None,  # Both pages would load scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        exception_handlers={HTTPException: _unrouted},
    )
    app.state.service, app.state.when_loaded = service, when_loaded
    app.router.routes += [route for module in _GROUPS for route in module.route.endpoints]
    app.router.routes += health.probes.routes
    app.router.default = elsewhere
    app.add_middleware(Observer, service.metrics, options.access_log)
    return app


async def _unrouted(request: Request, error: HTTPException) -> Response:
    """No route has this path, or none has it with this method."""
    keys = request.app.state.service.keys
    try:
        if error.status_code != 405:
            raise Refusal(404, "There is no such route. /openapi.json lists them.")
        if request.method == "OPTIONS" and "origin" in request.headers:
            await request.app.state.service.catch_up_on_keys()
            return cors.preflight(request, keys)
        here = (r for r in request.app.routes if r.matches(request.scope)[0] != Match.NONE)
        methods = ", ".join(sorted({method for route in here for method in route.methods}))
        raise Refusal(405, f"This path takes {methods}.", {"Allow": methods})
    except Refusal as refusal:
        return cors.share(refusal.response(request.state.request_id), request, keys)
