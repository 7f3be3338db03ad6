"""Every answer that is no success has one shape."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.responses import Response

from graphrec.access.tokens import TokenError
from graphrec.errors import ConflictError, InputError, ModelError, NotFoundError, UnreachableError

# Each status, with its code and its meaning.
STATUSES = {
    400: ("malformed", "The body is not JSON, or is nested too deeply."),
    401: ("unauthorized", "The key or the user token is missing or not valid."),
    403: ("forbidden", "This key may not do that, or not for that user or from that origin."),
    404: ("not_found", "Something that the request names does not exist."),
    405: ("method_not_allowed", "The path takes other methods."),
    408: ("timeout", "The body came too slowly."),
    409: ("conflict", "It cannot be done as things stand."),
    413: ("too_large", "The body is too large."),
    422: ("invalid", "A field cannot be used as it is."),
    429: ("rate_limited", "Too many requests. See Retry-After."),
    500: ("internal", "A fault of graphrec's. The log has it under the request's id."),
    503: ("unavailable", "Neo4j is down, no model is live, or the server is full. Try again."),
}
_FAULTS_SHOWN = 3


@dataclass(frozen=True)
class Problem:
    error: str
    message: str
    request_id: str


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, dict(headers or {})
        if status == 401:
            self.headers["WWW-Authenticate"] = "Bearer"
        if status == 503:
            self.headers["Retry-After"] = "2"

    def problem(self, request_id: str) -> Problem:
        return Problem(STATUSES[self.status][0], str(self), request_id)

    def response(self, request_id: str) -> Response:
        content = to_json(self.problem(request_id))
        return Response(content, self.status, self.headers, "application/json")


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case TokenError():
            return Refusal(401, str(error))
        case NotFoundError():
            return Refusal(404, str(error))
        case ConflictError():
            return Refusal(409, str(error))
        case InputError():
            return Refusal(422, str(error))
        # Their own messages name addresses and files, which are for the log.
        case UnreachableError():
            return Refusal(503, "Neo4j did not answer. Send the same request again.")
        case ModelError():
            return Refusal(409, "That model cannot be loaded. The server's log says why.")
    return Refusal(500, STATUSES[500][1])


def invalid(error: ValidationError, *place: str) -> Refusal:
    """Names the fields, and repeats none of their values."""
    faults = error.errors(include_url=False, include_context=False, include_input=False)
    if faults[0]["type"] == "json_invalid":
        return Refusal(400, f"{faults[0]['msg']}.")
    told = [
        f"{'.'.join(map(str, (*place, *fault['loc'])))[:100] or 'body'}: {fault['msg'][:200]}"
        for fault in faults[:_FAULTS_SHOWN]
    ]
    return Refusal(422, f"{'; '.join(told)}. See /openapi.json.")
