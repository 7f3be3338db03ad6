"""The shop that anyone can browse and register in."""

from fastapi import APIRouter, Depends

from graphrec.web.storefront import builder, cart, catalog, home, item, membership, wardrobe
from graphrec.web.storefront.common import require_open

router = APIRouter()
router.include_router(membership.router)
for pages in (home, catalog, item, builder, cart, wardrobe):
    router.include_router(pages.router, dependencies=[Depends(require_open)])
