"""The shop that anyone can browse and register in."""

from fastapi import APIRouter, Depends
from fastapi.responses import PlainTextResponse

from graphrec.web.storefront import builder, cart, catalog, home, item, membership, wardrobe
from graphrec.web.storefront.common import require_open

# Looks and filters combine into endless addresses.
_ROBOTS = "User-agent: *\nDisallow: /look\nDisallow: /browse?*&\nDisallow: /login\n"

router = APIRouter()
router.include_router(membership.router)
router.add_api_route("/robots.txt", lambda: PlainTextResponse(_ROBOTS))
for pages in (home, catalog, item, builder, cart, wardrobe):
    router.include_router(pages.router, dependencies=[Depends(require_open)])
