"""Who is asking. One cookie tells: it holds a login's token, or else a visitor's."""

import hmac
import re
import secrets
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Annotated, Self
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request, Response

from graphrec.access.accounts import Account, Login
from graphrec.access.addresses import household
from graphrec.shop import Shop
from graphrec.web import cookies

_COOKIE = re.compile(r"(login|visitor)\.([\w-]{43})", re.ASCII)
_VISITOR_LASTS = timedelta(days=30)


@dataclass(frozen=True)
class Viewer:
    token: str = field(repr=False)
    account: Account | None = None
    new: bool = False  # The request came with no cookie that holds.

    @classmethod
    def stranger(cls) -> Self:
        return cls(secrets.token_urlsafe(32), new=True)

    @property
    def user(self) -> str:
        """A visitor's id follows from their token, so nothing is stored until they act."""
        return self.account.user if self.account else f"v-{self._derived('user')[:24]}"

    @property
    def known(self) -> str | None:
        """The user, unless they are so new that there is nothing to look up."""
        return None if self.new else self.user

    @property
    def csrf(self) -> str:
        return self._derived("csrf")

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), "sha256").hexdigest()


def identify(request: Request) -> Viewer:
    """Only a login costs a query."""
    if not (cookie := _COOKIE.fullmatch(cookies.read(request, "session"))):
        return Viewer.stranger()
    kind, token = cookie.groups()
    if kind == "visitor":
        return Viewer(token)
    account = request.app.state.shop.accounts.logged_in(token)
    return Viewer(token, account) if account else Viewer.stranger()


def remember_visitor(request: Request, response: Response, viewer: Viewer) -> None:
    cookies.write(request, response, "session", f"visitor.{viewer.token}", _VISITOR_LASTS)


def remember_login(request: Request, response: Response, login: Login) -> None:
    cookies.write(request, response, "session", f"login.{login.token}", login.lasts)


def forget(request: Request, response: Response) -> None:
    cookies.drop(request, response, "session")
    cookies.drop(request, response, "visit")


def client_of(request: Request) -> str:
    return household(request.client.host) if request.client else "local"


async def the_shop(request: Request) -> Shop:
    return request.app.state.shop


async def the_viewer(request: Request) -> Viewer:
    return request.state.viewer


async def require_account(request: Request) -> Account:
    """Sends a visitor to the login page, and from there back here."""
    if account := request.state.viewer.account:
        return account
    back = {"next": here(request)} if request.method == "GET" else {}
    raise HTTPException(303, headers={"Location": f"/login?{urlencode(back)}".rstrip("?")})


async def require_admin(request: Request) -> Account:
    if not (account := await require_account(request)).admin:
        raise HTTPException(403, "This page is for the shop's administrators.")
    return account


async def check_csrf(request: Request) -> None:
    """Whatever is not a read shows the page's token: as the field `csrf`, or in X-CSRF-Token."""
    if request.method == "GET":
        return
    shown = request.headers.get("x-csrf-token") or str((await request.form()).get("csrf"))
    from_here = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    genuine = shown.isascii() and hmac.compare_digest(shown, request.state.viewer.csrf)
    if not (from_here and genuine):
        raise HTTPException(403, "This form has expired. Go back, reload the page and try again.")


def here(request: Request) -> str:
    """The path and query of this request."""
    return f"{request.url.path}?{request.url.query}".removesuffix("?")


TheShop = Annotated[Shop, Depends(the_shop)]
TheViewer = Annotated[Viewer, Depends(the_viewer)]
Member = Annotated[Account, Depends(require_account)]
Admin = Annotated[Account, Depends(require_admin)]
