"""Error pages."""

from contextlib import suppress

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from graphrec.access.throttle import ThrottledError
from graphrec.errors import DatabaseError, GraphrecError, ModelError, NotFoundError
from graphrec.progress import log
from graphrec.web.pages import render

_HEADINGS = {
    403: "Not allowed",
    404: "We can’t find that",
    429: "One moment, please",
    500: "Something went wrong",
    503: "We’ll be right back",
}


def install(site: FastAPI) -> None:
    """Any other error reaches `failure_page` through the gate."""
    for kind in (HTTPException, RequestValidationError, GraphrecError):
        site.add_exception_handler(kind, failure_page)


def failure_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code < 400:
        return Response(status_code=error.status_code, headers=error.headers)
    status, message = _described(request, error)
    heading = _HEADINGS.get(status, "That didn’t work")
    told = {"code": status, "heading": heading, "message": message}
    page = render(request, "error.html", status, in_studio=_in_studio(request), **told)
    if isinstance(error, ThrottledError):
        page.headers["Retry-After"] = str(error.seconds)
    return page


def status_of(error: GraphrecError) -> int:
    return {ThrottledError: 429, NotFoundError: 404}.get(type(error), 400)


def _in_studio(request: Request) -> bool:
    """Without Neo4j nobody's login can be looked up, and the address alone decides."""
    viewer = request.state.viewer
    may_enter = viewer.account.admin if viewer.account else not viewer.token
    return may_enter and f"{request.url.path}/".startswith("/studio/")


def _described(request: Request, error: Exception) -> tuple[int, str]:
    account = request.state.viewer.account
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            return 404, "There is no page at this address."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            names = ", ".join(sorted({str(fault["loc"][-1]) for fault in error.errors()}))
            return 400, f"Something is missing or cannot be used: {names}. Go back and try again."
        case DatabaseError() | ModelError():
            log.error("%s", error)  # It names a server or a file, which is not for the public.
            public = "The shop cannot be reached just now. Please try again in a minute."
            return 503, str(error) if account and account.admin else public
        case GraphrecError():
            return status_of(error), str(error)
    place = f"{request.method} {request.url.path!r}"
    log.error("%s failed", place, exc_info=error)
    with suppress(DatabaseError):
        who = account.signature if account else "visitor"
        request.app.state.shop.journal.note("error", who, f"{place}: {error!r}")
    return 500, "The fault is ours, and it has been noted. Please try again."
