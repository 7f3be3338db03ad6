"""`graphrec serve` with two more routes, which pass the same key check, log and metrics."""

import sys
from pathlib import Path
from typing import Any

from fastapi import FastAPI

from graphrec import Shop
from graphrec.api.app import create_app
from graphrec.api.bodies import Body, Id
from graphrec.api.endpoint import Group, TheCaller
from graphrec.api.options import ServeOptions
from graphrec.api.server import run

CO_PURCHASE = Path(__file__).with_name("co_purchase.cypher").read_text()

route = Group("benchmark")


class Nothing(Body):
    @property
    def quick(self) -> bool:
        return True


class ForUser(Body):
    user: Id


@route("POST /v1/empty", "read")
def empty(caller: TheCaller, body: Nothing) -> dict[str, Any]:
    return {}


@route("POST /v1/co-purchase", "read")
def co_purchase(caller: TheCaller, body: ForUser) -> dict[str, Any]:
    return {"results": caller.shop.workspace.graph.read_text(CO_PURCHASE, user=body.user)}


def make_app(shop: Shop, options: ServeOptions) -> FastAPI:
    app = create_app(shop, options)
    app.router.routes[:0] = route.endpoints
    return app


if __name__ == "__main__":
    options = ServeOptions(port=0, workers=int(sys.argv[2]), requests_per_minute=10**9)
    run(Shop(sys.argv[1]), options, make_app)
