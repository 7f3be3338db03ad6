"""The pages for people: logging in, the studio and, if asked for, the shop."""

from importlib import import_module
from importlib.util import find_spec

from fastapi import APIRouter, Depends, FastAPI

from graphrec.shop import Shop
from graphrec.web import assets, failures, logins
from graphrec.web.gate import Gate
from graphrec.web.visitors import check_csrf


def install(site: FastAPI, shop: Shop, storefront: bool) -> None:
    """`site` is an application apart from the API, which meets no cookie or error page."""
    site.state.shop, site.state.storefront = shop, storefront
    site.add_middleware(Gate)
    failures.install(site)
    pages = APIRouter(dependencies=[Depends(check_csrf)], include_in_schema=False)
    pages.include_router(assets.router)
    pages.include_router(logins.router)
    if find_spec("graphrec.web.studio"):
        pages.include_router(import_module("graphrec.web.studio").router, prefix="/studio")
    site.include_router(pages)
