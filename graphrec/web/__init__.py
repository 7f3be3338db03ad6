"""The pages for people: logging in, the studio and, if asked for, the shop."""

from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import RedirectResponse

from graphrec.shop import Shop
from graphrec.web import assets, failures, logins, studio
from graphrec.web import storefront as shop_pages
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
    pages.include_router(studio.router, prefix="/studio")
    if storefront:
        pages.include_router(shop_pages.router)
    else:
        pages.add_api_route("/", lambda: RedirectResponse("/studio", 303))
    site.include_router(pages)
