"""An OpenAI-compatible server on loopback that answers sensibly, or as a test scripts it.

with ScriptedLlm() as llm:
    llm.script = [error(429, "Slow down"), say("no JSON")]  # The next two responses.
    llm.respond = lambda request: say("0.5")  # All later ones; by default, `sensible`.
    ...  # Use llm.url and llm.model, or llm.environment; then look at llm.requests.
"""

import json
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from graphrec.domain import KINDS

_STRING = r'"(?:[^"\\]|\\.)*"'
_WORDS = {
    "color": ("navy", "red", "black", "white", "green", "beige", "blue"),
    "pattern": ("striped", "floral"),
}


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]  # Names in lower case.
    body: dict[str, Any]
    at: float  # time.monotonic()

    @property
    def text(self) -> str:
        """What the user's message says."""
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    @property
    def photo(self) -> str | None:
        content = self.body["messages"][-1]["content"]
        return None if isinstance(content, str) else content[1]["image_url"]["url"]

    @property
    def product(self) -> dict[str, str] | None:
        """The product whose attributes are asked for; None in a request for ratings."""
        return json.loads(self.text) if self.text.startswith("{") else None

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The pairs to be rated."""
        found = re.findall(f"({_STRING}) and ({_STRING})$", self.text, re.MULTILINE)
        return [(json.loads(a), json.loads(b)) for a, b in found]


@dataclass(frozen=True)
class Response:
    body: object  # A str is sent as it is, anything else as JSON.
    status: int = 200  # 0 hangs up without a word.
    headers: dict[str, str] = field(default_factory=dict)


Responder = Callable[[Request], Response]


def say(content: str | None, finish: str = "stop", refusal: str | None = None) -> Response:
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return Response(
        {
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10},
        }
    )


def error(status: int, message: str, code: str | None = None, **headers: str) -> Response:
    """An error as OpenAI sends it. `retry_after="1"` becomes that header."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response({"error": {"message": message, "code": code}}, status, named)


def rating(a: str, b: str) -> float:
    """The server's opinion of a pair: the share of their letters that both have."""
    return round(len(set(a) & set(b)) / len(set(a) | set(b)), 2)


def answer(request: Request) -> str:
    """The colour and pattern that a product's text names, or the `rating` of each pair."""
    if request.product is not None:
        words = re.findall(r"\w+", " ".join(request.product.values()).lower())
        named = {kind: next((w for w in words if w in _WORDS[kind]), None) for kind in _WORDS}
        return json.dumps(dict.fromkeys(KINDS) | named)
    if request.text.startswith('"'):
        return str(rating(*request.pairs[0]))
    return json.dumps({n: rating(*pair) for n, pair in enumerate(request.pairs, 1)})


def sensible(request: Request) -> Response:
    return say(answer(request))


class ScriptedLlm:
    model = "scripted"

    def __init__(self, key: str | None = None) -> None:
        self.key = key  # If set, any other key gets a 401 that repeats it.
        self.script: list[Response | Responder] = []
        self.respond: Responder = sensible
        self.requests: list[Request] = []
        self.released = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point graphrec at this server."""
        return {
            "GRAPHREC_LLM_URL": self.url,
            "GRAPHREC_LLM_MODEL": self.model,
            "GRAPHREC_LLM_REQUESTS_PER_MINUTE": "0",
            "GRAPHREC_LLM_BACKOFF": "0",
        }

    def held(self, request: Request) -> Response:
        """A responder that keeps its answer back until `released` is set."""
        self.released.wait(60)
        return sensible(request)

    def wait_for(self, requests: int) -> None:
        deadline = time.monotonic() + 60
        while len(self.requests) < requests:
            assert time.monotonic() < deadline, f"only {len(self.requests)} requests came"
            time.sleep(0.005)

    def handle(self, request: Request) -> Response:
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        with self._lock:
            self.requests.append(request)
            if self.key and given != self.key:
                return error(401, f"Incorrect API key provided: {given}", "invalid_api_key")
            if self.script:
                step = self.script.pop(0)
            elif request.path == "/v1/models":
                step = Response({"object": "list", "data": [{"id": self.model}]})
            elif request.path == "/v1/chat/completions":
                step = self.respond
            else:
                step = error(404, "Not found")
        return step if isinstance(step, Response) else step(request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, llm: ScriptedLlm) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.llm = llm


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.llm.handle(Request(self.path, headers, body, time.monotonic()))
        if not response.status:
            return
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        with suppress(ConnectionError):  # The client may have timed out, or been killed.
            self.send_response(response.status)
            for name, value in {"content-type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.send_header("content-length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, *_: object) -> None:
        pass
