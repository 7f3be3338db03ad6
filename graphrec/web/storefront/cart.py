"""The cart and checkout."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from graphrec.errors import InputError
from graphrec.shopping.cart import MAX_LINES, MAX_QUANTITY
from graphrec.web.fields import Field, Fields
from graphrec.web.pages import redirect, render, url
from graphrec.web.storefront.common import attempt
from graphrec.web.visitors import Member, TheShop, TheViewer

router = APIRouter()


@router.get("/cart")
def cart_page(request: Request, shop: TheShop, viewer: TheViewer) -> Response:
    return render(request, "shop/cart.html", cart=shop.carts.of(viewer.user), most=MAX_QUANTITY)


@router.post("/cart/add")
def add(
    request: Request, shop: TheShop, viewer: TheViewer, item: Field, sku: Field = ""
) -> Response:
    back, done = url("/item", id=item), "Added to your cart."
    return attempt(request, lambda: shop.carts.add(viewer.user, item, sku or None), back, done)


@router.post("/cart/add-look")
def add_look(request: Request, shop: TheShop, viewer: TheViewer, piece: Fields) -> Response:
    request.state.spend(min(len(piece), MAX_LINES))  # Each is an event.
    done = "The look is in your cart."
    return attempt(request, lambda: shop.carts.add_look(viewer.user, piece), "/cart", done)


@router.post("/cart/change")
def change(
    request: Request,
    shop: TheShop,
    viewer: TheViewer,
    line: Field,
    quantity: Annotated[int, Form()],
    sku: Field = "",
) -> Response:
    return attempt(
        request, lambda: shop.carts.change(viewer.user, line, quantity, sku or None), "/cart"
    )


@router.post("/checkout")
def check_out(request: Request, shop: TheShop, account: Member, order: Field) -> Response:
    try:
        shop.carts.check_out(account.user, order)
    except InputError as refusal:
        return redirect(request, "/cart", str(refusal))
    return redirect(request, url("/order", id=order))


@router.get("/order")
def order_page(request: Request, shop: TheShop, account: Member, id: str) -> Response:
    pieces = shop.carts.order(account.user, id)
    varied = shop.lists.varied(account.user, k=6).results
    return render(request, "shop/order.html", order=id, pieces=pieces, varied=varied)
