"""Browsing, searching and filtering."""

from functools import cache

from fastapi import APIRouter, Request, Response

from graphrec.enrich.vocabulary import lexicon
from graphrec.shopping.browse import Search
from graphrec.shopping.directory import FACETS
from graphrec.web.fields import Price
from graphrec.web.pages import render
from graphrec.web.visitors import TheShop, TheViewer

router = APIRouter()


@router.get("/browse")
def browse(
    request: Request,
    shop: TheShop,
    viewer: TheViewer,
    q: str = "",
    max_price: Price = None,
    sort: str = "for_you",
    page: int = 1,
) -> Response:
    facets = {name: value for name in FACETS if (value := request.query_params.get(name))}
    search = Search(q.strip(), facets, max_price, sort)
    listing = shop.browse.search(search, viewer.known, page)
    return render(request, "shop/browse.html", search=search, listing=listing, swatches=_swatches())


@cache
def _swatches() -> dict[str, str]:
    """A color for each family: that of its namesake, such as blue for the blues."""
    values = [value for value in lexicon("color").labels.values() if value.hex]
    values.sort(key=lambda value: f"{value.name}s" == value.family)
    return {value.family: value.hex for value in values}
