"""An item's page, with what a shopper can say of the item."""

from fastapi import APIRouter, Request, Response
from xxhash import xxh64_hexdigest

from graphrec.errors import InputError
from graphrec.shopping.comments import MAX_LENGTH
from graphrec.web.failures import status_of
from graphrec.web.fields import Field
from graphrec.web.pages import redirect, render, url
from graphrec.web.storefront.common import attempt
from graphrec.web.storefront.visit import Visit
from graphrec.web.visitors import Member, TheShop, TheViewer
from graphrec.writes.events import Event

_THANKS = {"like": "Liked. You’ll see more like this.", "dislike": "You’ll see less like this."}

router = APIRouter()


@router.get("/item")
def item_page(request: Request, id: str, page: int = 1) -> Response:
    response = _page(request, id, page)
    Visit.of(request).go_on(request, response, id)
    return response


@router.post("/item/viewed")
def viewed(request: Request, shop: TheShop, viewer: TheViewer, item: Field) -> Response:
    """The page's script says so. A GET would turn every crawler into a shopper."""
    visit = Visit.of(request)
    if item in visit.clicks:
        key = f"{visit.id}-{xxh64_hexdigest(item.encode())}"  # A reload is no second view.
        shop.events.record([Event(viewer.user, "view", item, key=key, visit_id=visit.id)])
    return Response(status_code=204)


@router.post("/item/opinion")
def opine(
    request: Request,
    shop: TheShop,
    viewer: TheViewer,
    item: Field,
    opinion: Field = "",
    next: Field = "",
) -> Response:
    return attempt(
        request,
        lambda: shop.wardrobes.set_opinion(viewer.user, item, opinion or None),
        next or url("/item", id=item),
        _THANKS.get(opinion, ""),
    )


@router.post("/item/comment")
def comment(
    request: Request, shop: TheShop, account: Member, item: Field, text: Field = ""
) -> Response:
    shop.browse.details(item)
    try:
        shop.comments.add(account.user, item, text)
    except InputError as error:
        return _page(request, item, 1, status_of(error), draft=text, problem=str(error))
    return redirect(request, url("/item", id=item) + "#comments", "Thank you for your comment.")


@router.post("/item/comment/remove")
def remove_comment(
    request: Request, shop: TheShop, account: Member, item: Field, comment: Field
) -> Response:
    shop.comments.remove(comment, account.user)
    return redirect(request, url("/item", id=item) + "#comments", "Your comment is removed.")


def _page(
    request: Request, item: str, page: int, status: int = 200, draft: str = "", problem: str = ""
) -> Response:
    shop, user = request.app.state.shop, request.state.viewer.known
    details = shop.browse.details(item, user)
    return render(
        request,
        "shop/item.html",
        status,
        details=details,
        looks=shop.looks.compose(user, [item], k=2).results if details.for_sale else [],
        similar=shop.lists.similar(item, user, k=6, reasons=False).results,
        together=shop.lists.bought_together(item, user, k=6, reasons=False).results,
        comments=shop.comments.on(item, page),
        comment={"draft": draft, "problem": problem, "most": MAX_LENGTH},
    )
