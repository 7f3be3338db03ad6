"""My wardrobe."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from graphrec.web.fields import Field
from graphrec.web.pages import redirect, render, url
from graphrec.web.visitors import Member, TheShop, TheViewer

_EVENTS = {"bought": "purchase", "liked": "like", "disliked": "dislike"}

router = APIRouter()


@router.get("/wardrobe")
def wardrobe(
    request: Request,
    shop: TheShop,
    viewer: TheViewer,
    show: Literal["bought", "liked", "looks", "disliked"] = "bought",
    page: int = 1,
) -> Response:
    user, ideas = viewer.user, []
    if show == "looks":
        return render(request, "shop/saved.html", show=show, page=shop.wardrobes.looks(user, page))
    items = shop.wardrobes.items(user, _EVENTS[show], page)
    if show == "bought" and items.total:
        ideas = shop.looks.compose(user, wardrobe=True, k=2).results
    return render(request, "shop/owned.html", show=show, page=items, ideas=ideas)


@router.post("/wardrobe/remove-look")
def remove_look(request: Request, shop: TheShop, account: Member, look: Field) -> Response:
    shop.wardrobes.remove_look(account.user, look)
    return redirect(request, url("/wardrobe", show="looks"), "The look is removed.")
