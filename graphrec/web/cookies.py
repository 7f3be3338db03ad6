"""Cookies that scripts cannot read and other sites' forms do not send."""

from datetime import timedelta
from urllib.parse import quote, unquote

from fastapi import Request, Response


def read(request: Request, name: str) -> str:
    return unquote(request.cookies.get(_full_name(request, name), ""))


def write(request: Request, response: Response, name: str, value: str, lasts: timedelta) -> None:
    response.set_cookie(
        _full_name(request, name),
        quote(value, safe=""),
        max_age=int(lasts.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=_secure(request),
    )


def drop(request: Request, response: Response, name: str) -> None:
    write(request, response, name, "", timedelta())


def _secure(request: Request) -> bool:
    return request.scope["scheme"] == "https"


def _full_name(request: Request, name: str) -> str:
    """No neighbouring subdomain can plant a cookie whose name has the prefix."""
    return f"{'__Host-' if _secure(request) else ''}graphrec_{name}"
