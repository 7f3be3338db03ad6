"""One HTTP request to one endpoint, in the dialect that the endpoint turns out to speak."""

import base64
import io
import json
import os
from typing import Any

import openai

from graphrec.enrich.llm.calls import CallError, PassingError, Question, RephraseError, Reply
from graphrec.enrich.llm.failures import diagnose
from graphrec.enrich.llm.settings import Endpoint, LlmSettings
from graphrec.photos import PhotoStore, UnreadablePhotoError
from graphrec.progress import log

PHOTO_SIDE = 512
CONNECT_SECONDS = 10

# The parameters that a question can do without, and how a server's complaint names each.
_OPTIONAL = {
    "response_format": ("response_format", "response format", "json_schema", "structured output"),
    "temperature": ("temperature",),
    "top_p": ("top_p",),
}


class Client:
    def __init__(self, endpoint: Endpoint, settings: LlmSettings, photos: PhotoStore) -> None:
        self.endpoint = endpoint
        self._settings = settings
        self._photos = photos
        self._refused: set[str] = set()
        # OpenAI's newer models refuse max_tokens; some other servers ignore its successor.
        names = ("max_completion_tokens", "max_tokens")
        self._limit, self._other_limit = names if endpoint.is_openai else names[::-1]
        # Retries and redirects inside the library would be requests that the cap never saw.
        self._api = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "none",
            max_retries=0,
            timeout=openai.Timeout(
                settings.timeout, connect=min(settings.timeout, CONNECT_SECONDS)
            ),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
            default_headers=_headers(endpoint),
        )

    def request_for(self, question: Question) -> dict[str, Any]:
        content: str | list[dict[str, Any]] = question.text
        if question.photo:
            photo = {"url": self._data_url(question.photo), "detail": "low"}
            content = [
                {"type": "text", "text": question.text},
                {"type": "image_url", "image_url": photo},
            ]
        limit = self._other_limit if self._limit in self._refused else self._limit
        request: dict[str, Any] = {
            "model": self.endpoint.model,
            "messages": [
                {"role": "system", "content": question.instructions},
                {"role": "user", "content": question.example[0]},
                {"role": "assistant", "content": question.example[1]},
                {"role": "user", "content": content},
            ],
            limit: question.token_limit + self._settings.reasoning_tokens,
            **question.sampling,
        }
        if question.schema:
            schema = {"name": "answer", "strict": True, "schema": question.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        if self.endpoint.is_openai:
            request["store"] = False
        return {name: value for name, value in request.items() if name not in self._refused}

    def send(self, request: dict[str, Any]) -> Reply:
        try:
            response = self._api.chat.completions.with_raw_response.create(**request)
        except openai.APIError as error:
            self._adapt(error, request)
            with_photo = isinstance(request["messages"][-1]["content"], list)
            # Unchained, because the library's error quotes the server, which may quote the key.
            raise diagnose(error, self.endpoint, with_photo) from None
        try:
            return _reply(json.loads(response.text))
        except (ValueError, LookupError, TypeError, AttributeError):
            message = f"{self.endpoint.url} sent something other than a completion. Check the url."
            raise PassingError("not a completion", message) from None

    def models(self) -> list[str]:
        """The names that the endpoint offers. Asking spends no tokens."""
        try:
            response = self._api.models.with_raw_response.list(timeout=CONNECT_SECONDS)
        except openai.APIError as error:
            raise diagnose(error, self.endpoint) from None
        try:
            listing = json.loads(response.text)
            models = listing["data"] if isinstance(listing, dict) else listing
            return [str(model["id"]) for model in models]
        except (ValueError, LookupError, TypeError):
            message = f"{self.endpoint.url} lists no models. The url usually ends in /v1."
            raise CallError("not a listing", message) from None

    def _adapt(self, error: openai.APIError, request: dict[str, Any]) -> None:
        """Raise RephraseError if the server objects to a parameter that can be left out."""
        if getattr(error, "status_code", None) not in (400, 422, 500, 501):
            return
        complaint = _complaint(error.body).lower()
        for name, mentions in {self._limit: (self._limit,), **_OPTIONAL}.items():
            if name in request and any(mention in complaint for mention in mentions):
                if name not in self._refused:
                    self._refused.add(name)
                    log.info("%s refuses %s; asking without it.", self.endpoint.url, name)
                raise RephraseError from None

    def _data_url(self, digest: str) -> str:
        try:
            photo = self._photos.open(digest)
        except (OSError, UnreadablePhotoError):
            message = f"{self._photos.path(digest)} is damaged. Delete it and import again."
            raise CallError("unreadable photo", message) from None
        photo.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
        photo.save(content := io.BytesIO(), "JPEG", quality=85)
        return "data:image/jpeg;base64," + base64.b64encode(content.getvalue()).decode()


def _headers(endpoint: Endpoint) -> dict[str, Any]:
    """Keep from other hosts what the library would take from OPENAI_* variables."""
    if endpoint.is_ambient:
        return {}
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    names = ["OpenAI-Organization", "OpenAI-Project", *(line.split(":")[0] for line in lines)]
    omitted = {name.strip(): openai.omit for name in names if name.lower() != "authorization"}
    return {**omitted, "Authorization": f"Bearer {endpoint.key or 'none'}"}


def _complaint(body: object) -> str:
    """An error's own words, without the copy of the request that FastAPI servers attach."""
    if isinstance(body, dict):
        return " ".join(_complaint(value) for key, value in body.items() if key != "input")
    return " ".join(map(_complaint, body)) if isinstance(body, list) else str(body)


def _reply(completion: Any) -> Reply:
    choice = completion["choices"][0]
    content = choice["message"].get("content") or ""
    if not isinstance(content, str):
        content = "".join(part.get("text", "") for part in content)
    usage = completion.get("usage") or {}
    finish = choice.get("finish_reason")
    return Reply(
        content,
        cut_off=finish == "length",
        refused=finish == "content_filter" or bool(choice["message"].get("refusal")),
        input_tokens=int(usage.get("prompt_tokens") or 0),
        output_tokens=int(usage.get("completion_tokens") or 0),
    )
