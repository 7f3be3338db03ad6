"""The home page."""

from fastapi import APIRouter, Request, Response

from graphrec.web.pages import render
from graphrec.web.storefront.visit import Visit
from graphrec.web.visitors import TheShop, TheViewer

router = APIRouter()


@router.get("/")
def home(request: Request, shop: TheShop, viewer: TheViewer) -> Response:
    user, lists = viewer.known, shop.lists
    clicks = [item.id for item in shop.browse.for_sale(Visit.of(request).clicks)]
    return render(
        request,
        "shop/home.html",
        looks=shop.looks.compose(user, k=4),
        next_items=lists.next_items(clicks, user, k=6, reasons=False).results if clicks else [],
        varied=lists.varied(user, k=12),
        trending=lists.trending(user, k=6, reasons=False).results,
        new_in=lists.new_in(user, k=6, reasons=False).results,
    )
