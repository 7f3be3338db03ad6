"""Logging in and out, and changing a password. Shoppers and administrators share these pages."""

from fastapi import APIRouter, Request, Response

from graphrec.access.accounts import Login
from graphrec.errors import InputError
from graphrec.web.failures import status_of
from graphrec.web.fields import Field
from graphrec.web.pages import local, redirect, render
from graphrec.web.visitors import (
    Member,
    TheShop,
    TheViewer,
    client_of,
    forget,
    remember_login,
)

router = APIRouter()


@router.get("/login")
def login_page(request: Request, viewer: TheViewer, next: str = "") -> Response:
    if viewer.account:
        return redirect(request, local(next, "/account"))
    return render(request, "account/login.html", next=next, email="", problem="")


@router.post("/login")
def log_in(
    request: Request, shop: TheShop, email: Field = "", password: Field = "", next: Field = ""
) -> Response:
    try:
        login = shop.accounts.log_in(email, password, client=client_of(request))
    except InputError as error:
        form = {"next": next, "email": email, "problem": str(error)}
        return render(request, "account/login.html", status_of(error), **form)
    return welcome(request, login, next)


def welcome(request: Request, login: Login, next: str, message: str = "") -> Response:
    """The login gets a token of its own, so a cookie that was known before is worth nothing."""
    shop, viewer = request.app.state.shop, request.state.viewer
    if viewer.account:
        shop.accounts.log_out(viewer.token)
    elif request.app.state.storefront:
        if left_out := shop.carts.hand_over(viewer.user, login.account.user):
            message = f"{left_out} of the pieces that you just chose did not fit in your cart."
        shop.users.join(viewer.user, login.account.user)
    start = (
        "/studio" if login.account.admin else "/" if request.app.state.storefront else "/account"
    )
    response = redirect(request, local(next, start), message)
    remember_login(request, response, login)
    return response


@router.post("/logout")
def log_out(request: Request, shop: TheShop, viewer: TheViewer) -> Response:
    shop.accounts.log_out(viewer.token)
    to = "/" if request.app.state.storefront else "/login"
    forget(request, response := redirect(request, to, "You have logged out."))
    return response


@router.get("/account")
def account_page(request: Request, account: Member) -> Response:
    return render(request, "account/account.html", account=account, problems={})


@router.post("/account/password")
def change_password(
    request: Request, shop: TheShop, account: Member, current: Field = "", new: Field = ""
) -> Response:
    try:
        login = shop.accounts.change_password(account.user, current, new, client=client_of(request))
    except InputError as error:
        form = {"account": account, "problems": {"password": str(error)}}
        return render(request, "account/account.html", status_of(error), **form)
    message = "Your password is changed, and your other devices are logged out."
    return welcome(request, login, "/account", message)
