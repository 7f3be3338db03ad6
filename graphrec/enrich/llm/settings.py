"""The `[llm]` settings, and which key may go to which endpoint."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from graphrec.errors import InputError
from graphrec.options import require_range

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)

    @property
    def is_openai(self) -> bool:
        return f".{urlsplit(self.url).hostname}".endswith(".api.openai.com")

    @property
    def is_ambient(self) -> bool:
        """Whether this is the host that the OPENAI_* variables were set for."""
        return _origin(self.url) == _origin(_ambient_url())


@dataclass(frozen=True)
class LlmSettings:
    url: str = ""  # Empty: OPENAI_BASE_URL, else OpenAI.
    model: str = ""  # Reads attributes from photos and text. Empty: none are asked for.
    key: str = field(default="", repr=False)
    similarity_url: str = ""  # Empty: the same as `url`.
    similarity_model: str = ""  # Empty: the same as `model`.
    similarity_key: str = field(default="", repr=False)
    photos: bool = True  # False for a model that reads only text.
    concurrency: int = 4
    requests_per_minute: float = 300.0  # 0: no limit.
    timeout: float = 120.0  # Seconds to wait for one answer.
    retries: int = 3  # Further tries after a rate limit, a time-out or a server error.
    backoff: float = 1.0  # Seconds before the first retry; doubles with each.
    reasoning_tokens: int = 0  # Added to every answer's limit, for models that think first.

    def __post_init__(self) -> None:
        require_range(self, 1, 256, keys="concurrency")
        require_range(self, 0, keys="requests_per_minute reasoning_tokens")
        require_range(self, 0.01, 86_400, keys="timeout")
        require_range(self, 0, 60, keys="retries backoff")

    @property
    def configured(self) -> bool:
        """Whether a model is named. A key alone is no consent to spend it."""
        return bool(self.model or self.similarity_model)

    def extraction(self) -> Endpoint:
        """Where attributes are asked for."""
        return self._endpoint(self._url(), self.model)

    def similarity(self) -> Endpoint:
        """Where pairs of values are rated."""
        url = self.similarity_url or self._url()
        return self._endpoint(url, self.similarity_model or self.model, self.similarity_key)

    def _url(self) -> str:
        return self.url or _ambient_url()

    def _endpoint(self, url: str, model: str, own_key: str = "") -> Endpoint:
        origin = _origin(url)
        key = own_key
        if not key and self.key and _origin(self._url()) == origin:
            key = self.key
        if not key and (ambient := os.environ.get("OPENAI_API_KEY")):
            key = ambient if _origin(_ambient_url()) == origin else ""
        key = key.strip()
        # The HTTP library would quote an illegal header in its error.
        if not (key.isascii() and key.isprintable()):
            raise InputError("The LLM key holds a character that no key has. Copy it again.")
        return Endpoint(url.strip().rstrip("/"), model, key)


def _ambient_url() -> str:
    return os.environ.get("OPENAI_BASE_URL") or OPENAI_URL


def _origin(url: str) -> tuple[str, str, int]:
    """Scheme, host and port. The URL is not quoted in the error, since it may hold a secret."""
    try:
        parts = urlsplit(url.strip())
        plain = "@" not in parts.netloc and not parts.query and not parts.fragment
        if parts.scheme in ("http", "https") and parts.hostname and plain:
            return (
                parts.scheme,
                parts.hostname,
                parts.port or (443 if parts.scheme == "https" else 80),
            )
    except ValueError:
        pass
    raise InputError(
        "An LLM url (url, similarity_url or OPENAI_BASE_URL) must look like "
        "http://localhost:8000/v1, with no password or query. A key goes in the key setting."
    )
