"""A route behind a key: check the caller, read the body, call the facade, write JSON.

FastAPI describes a route from its function's signature, and this module answers it. So nothing
is read before the key is checked, and an answer is not validated a second time.
"""

import asyncio
import inspect
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import TypeAdapter, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from graphrec.access.keys import Key
from graphrec.api import cors
from graphrec.api.bodies import Body
from graphrec.api.caller import Caller, admit, find_key
from graphrec.api.convoys import Together
from graphrec.api.logs import log
from graphrec.api.refusals import STATUSES, Problem, Refusal, invalid, refusal_for
from graphrec.api.service import Service
from graphrec.errors import GraphrecError, ModelError
from graphrec.recommend.live import MustWait

Function = TypeVar("Function", bound=Callable[..., Any])

# The first parameter of every route's function. The others are `body`, or come from the path.
TheCaller = Annotated[Caller, Depends(HTTPBearer(scheme_name="key"))]

_PUBLIC_BODY_BYTES = 2**16
_BODY_SECONDS = 30


class Endpoint(APIRoute):
    def __init__(
        self,
        route: str,
        function: Callable[..., Any],
        scopes: str,
        group: "Group",
        together: Together | None,
    ) -> None:
        method, path = route.split()
        # An admin key opens all but the routes for visitors' tokens, which belong to one key.
        self.scopes = frozenset([scopes] if scopes == "storefront" else [*scopes.split(), "admin"])
        self._group, self._together = group, together
        signature = inspect.signature(function)
        types = {name: parameter.annotation for name, parameter in signature.parameters.items()}
        del types["caller"]
        self._body: type[Body] | None = types.pop("body", None)
        self._in_path = {name: TypeAdapter(kind) for name, kind in types.items()}
        answers = signature.return_annotation
        self._answer = None if answers in (None, PlainTextResponse) else TypeAdapter(answers)
        as_text: dict = (
            {"200": {"content": {"text/plain": {}}}} if answers is PlainTextResponse else {}
        )
        with_token: list = [{"key": [], "user_token": []}] if "storefront" in self.scopes else []
        super().__init__(
            path,
            function,
            methods=[method],
            tags=[group.name],
            operation_id=function.__name__,
            status_code=204 if answers is None else 200,
            response_class=Response if as_text else JSONResponse,
            responses={
                status: {"model": Problem, "description": meaning}
                for status, (_, meaning) in STATUSES.items()
                if status not in (405, 500) and (self._body or status not in (400, 408, 413))
            },
            openapi_extra={
                "x-scopes": sorted(self.scopes),
                "security": with_token,
                "responses": as_text,
            },
        )

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self._handle

    async def _handle(self, request: Request) -> Response:
        service: Service = request.app.state.service
        key: Key | None = None
        try:
            key = await find_key(service, request)
            request.state.key_id = key.id
            cors.require_origin(request, key)
            response = await self._serve(admit(service, request, key, self.scopes))
        except Exception as error:
            refusal = refusal_for(error)
            if refusal.status == 500:
                await self._report(service, request, error)
            elif isinstance(error, ModelError):
                log.warning(str(error))
            response = refusal.response(request.state.request_id)
        response.headers["Cache-Control"] = "no-store"
        return cors.share(response, request, key or service.keys)

    async def _serve(self, caller: Caller) -> Response:
        arguments, live = await self._arguments(caller), caller.shop.live
        body, answer = arguments.get("body"), partial(self.endpoint, caller, **arguments)
        if self._group.needs_model and not live.ready:
            raise Refusal(503, "No model is live yet. Run `graphrec train`, or see /readyz.")
        lane = caller.service.lane(self._group.writes)
        if self._together and body and not lane.full and (likeness := body.likeness):
            begun = await caller.service.convoys.join(self._together, likeness, (caller, body))
            answer = begun or answer
        if body and body.quick:
            # Handing a few milliseconds of arithmetic to a thread costs more than it saves.
            with suppress(MustWait), live.at_once():
                return self._respond(answer)
        return await lane.run(partial(self._respond, answer))

    async def _arguments(self, caller: Caller) -> dict[str, Any]:
        arguments = {}
        for name, adapter in self._in_path.items():
            try:
                arguments[name] = adapter.validate_python(caller.request.path_params[name])
            except ValidationError as error:
                raise invalid(error, name) from None
        if self._body:
            try:
                arguments["body"] = self._body.model_validate_json(await _content(caller) or b"{}")
            except ValidationError as error:
                raise invalid(error) from None
        return arguments

    def _respond(self, make_answer: Callable[[], Any]) -> Response:
        answer = make_answer()
        if self._answer:
            return Response(self._answer.dump_json(answer), media_type="application/json")
        return answer or Response(status_code=204)

    async def _report(self, service: Service, request: Request, error: Exception) -> None:
        log.error("Unexpected error", exc_info=error)
        text = (
            f"{request.method} {self.path_format} failed with {type(error).__name__}. "
            f"The server's log has request {request.state.request_id}."
        )
        with suppress(GraphrecError, Refusal):
            await service.lane(writes=True).run(
                partial(service.shop.journal.note, "error", "API", text)
            )


class Group:
    """The routes of one module."""

    def __init__(self, name: str, *, writes: bool = False, needs_model: bool = False) -> None:
        self.name, self.writes, self.needs_model = name, writes, needs_model
        self.endpoints: list[Endpoint] = []

    def __call__(
        self, route: str, scopes: str, together: Together | None = None
    ) -> Callable[[Function], Function]:
        """`route` is as "POST /v1/looks". Any of the space-separated scopes opens it.

        `together` takes callers with like bodies, and gives a function that finishes each answer.
        """

        def add(function: Function) -> Function:
            self.endpoints.append(Endpoint(route, function, scopes, self, together))
            return function

        return add


async def _content(caller: Caller) -> bytes:
    most = caller.service.options.max_body_bytes
    most = min(most, _PUBLIC_BODY_BYTES) if caller.key.public else most
    content = bytearray()
    try:
        if int(caller.request.headers.get("content-length", 0)) <= most:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in caller.request.stream():
                    content += chunk
                    if len(content) > most:
                        break
                else:
                    return bytes(content)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, f"The body did not arrive within {_BODY_SECONDS} s.") from None
    raise Refusal(413, f"A body may hold {most:,} bytes. Send it in parts.")
