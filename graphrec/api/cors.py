"""Another site's pages may call only with a key that names their origin."""

from starlette.requests import Request
from starlette.responses import Response

from graphrec.access.keys import Key
from graphrec.api.caller import TOKEN_HEADER
from graphrec.api.keyring import KeyRing
from graphrec.api.refusals import Refusal

_HEADERS = f"Authorization, Content-Type, X-Request-ID, {TOKEN_HEADER}"
_REMEDY = "Make a storefront key with `graphrec keys create --origin`."


def require_origin(request: Request, key: Key) -> None:
    origin = request.headers.get("origin")
    if origin is None or key.opens(origin):
        return
    if origin.partition("://")[2] != request.headers.get("host"):  # Not one of our own pages.
        raise Refusal(403, f"This key is not open to the page's origin. {_REMEDY}")


def preflight(request: Request, keys: KeyRing) -> Response:
    """A browser asks without the key, so any key's origin passes here."""
    if not keys.opens(request.headers["origin"]):
        raise Refusal(403, f"No key is open to this origin. {_REMEDY}")
    headers = {
        "Access-Control-Allow-Methods": "POST",
        "Access-Control-Allow-Headers": _HEADERS,
        "Access-Control-Max-Age": "7200",
    }
    return share(Response(None, 204, headers), request, keys)


def share(response: Response, request: Request, judge: Key | KeyRing) -> Response:
    """Let the page read the response, if its origin is open."""
    if (origin := request.headers.get("origin")) and judge.opens(origin):
        response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Access-Control-Expose-Headers"] = "Retry-After, X-Request-ID"
        response.headers["Vary"] = "Origin"
    return response
