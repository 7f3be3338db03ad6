"""What every request for a page passes: who is asking, limits, and the headers of the answer."""

from functools import partial

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphrec.access.quota import Quota
from graphrec.access.throttle import ThrottledError
from graphrec.curate.uploads import MAX_UPLOAD_BYTES
from graphrec.web.failures import failure_page
from graphrec.web.visitors import Viewer, client_of, identify

MAX_FORM_BYTES = 64 * 1024
ACTIONS_A_MINUTE = 300  # From one address, in one worker.

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_SAME_FOR_ALL = ("/static/", "/photos/")


class Gate:
    """A route may set any of HEADERS itself, and `request.state.spend` further actions."""

    def __init__(self, app: ASGIApp) -> None:
        self._uploads = RequestBodyLimitMiddleware(app, MAX_UPLOAD_BYTES + MAX_FORM_BYTES)
        self._forms = RequestBodyLimitMiddleware(app, MAX_FORM_BYTES)
        self._actions = Quota(ACTIONS_A_MINUTE, 60)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._forms(scope, receive, send)
        if scope["method"] == "HEAD":  # The server leaves the body out.
            scope = {**scope, "method": "GET"}
        request, started = Request(scope), False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            app = await self._admit(request)
            await app(scope, receive, send_with_headers)
        except Exception as error:
            if started:
                raise
            page = await run_in_threadpool(failure_page, request, error)
            await page(scope, receive, send_with_headers)

    async def _admit(self, request: Request) -> ASGIApp:
        # If the viewer cannot be found out, the error page must leave their cookie as it is.
        request.state.viewer = viewer = Viewer(token="")
        if not request.scope["path"].startswith(_SAME_FOR_ALL):
            request.state.viewer = viewer = await run_in_threadpool(identify, request)
        request.state.spend = partial(self._spend, client_of(request))
        if viewer.account and viewer.account.admin:
            return self._uploads
        if request.method == "POST":
            request.state.spend(1)
        return self._forms

    def _spend(self, client: str, actions: int) -> None:
        if wait := self._actions.spend(client, actions):
            raise ThrottledError("requests", wait)
