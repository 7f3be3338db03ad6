"""Registering, taking one's data along, and leaving."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from graphrec.errors import InputError
from graphrec.web.failures import status_of
from graphrec.web.fields import Field
from graphrec.web.logins import welcome
from graphrec.web.pages import local, redirect, render
from graphrec.web.visitors import Member, TheShop, TheViewer, client_of, forget

router = APIRouter()


@router.get("/register")
def register_page(request: Request, viewer: TheViewer, next: str = "") -> Response:
    if viewer.account:
        return redirect(request, local(next, "/account"))
    return render(request, "account/register.html", next=next, name="", email="", problem="")


@router.post("/register")
def register(
    request: Request,
    shop: TheShop,
    name: Field = "",
    email: Field = "",
    password: Field = "",
    next: Field = "",
) -> Response:
    try:
        login = shop.accounts.register(email, password, name, client=client_of(request))
    except InputError as error:
        form = {"next": next, "name": name, "email": email, "problem": str(error)}
        return render(request, "account/register.html", status_of(error), **form)
    return welcome(request, login, next, "Welcome. Your account is ready.")


@router.get("/account/data")
def own_data(shop: TheShop, account: Member) -> Response:
    attached = {"Content-Disposition": 'attachment; filename="my-data.json"'}
    return JSONResponse(shop.users.export(account.user), headers=attached)


@router.post("/account/delete")
def delete(request: Request, shop: TheShop, account: Member, password: Field = "") -> Response:
    try:
        shop.accounts.confirm(account.user, password, client=client_of(request))
        shop.accounts.remove(account.user)
    except InputError as error:
        form = {"account": account, "problems": {"delete": str(error)}}
        return render(request, "account/account.html", status_of(error), **form)
    forget(request, response := redirect(request, "/", "Your account and its data are deleted."))
    return response
