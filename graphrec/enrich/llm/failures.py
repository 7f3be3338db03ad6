"""What an endpoint's error means for the run, in words that never hold the key."""

import email.utils
import math
import re
import time
from collections.abc import Mapping

import openai

from graphrec.enrich.llm.calls import CallError, PassingError, StopError
from graphrec.enrich.llm.settings import Endpoint

RATE_LIMIT = "rate limit"
UNREACHABLE = "no connection"
LONGEST_WAIT = 300  # Seconds. A longer Retry-After is a daily limit, not worth sitting out.

_KEY_FRAGMENT = 8
_SPENT = re.compile(r"insufficient[_ ]quota|billing_hard_limit|billing_not_active|credit.balance")
_PHOTO = re.compile(r"image|vision|multi-?modal")
_UNSUPPORTED = re.compile(r"not support|only supported|not a multi-?modal|unknown variant")


def diagnose(error: openai.APIError, endpoint: Endpoint, with_photo: bool = False) -> Exception:
    """The CallError or StopError that `error` amounts to."""
    url = endpoint.url
    if isinstance(error, openai.APITimeoutError):
        return PassingError("time-out", f"{url} did not answer in time. Raise [llm] timeout.")
    if not isinstance(error, openai.APIStatusError):
        return PassingError(UNREACHABLE, f"{url} cannot be reached. Check the url and the server.")

    status, words = error.status_code, str(error.body).lower()
    said = f"{url} answered {status} ({redact(_message(error), endpoint.key)})."
    if status == 401:  # Not quoted: servers like to repeat the key here.
        problem = "refused the key" if endpoint.key else "wants a key"
        return StopError(f"{url} {problem}. Set GRAPHREC_LLM_KEY or GRAPHREC_LLM_SIMILARITY_KEY.")
    if status == 402 or _SPENT.search(words):
        return StopError(f"The quota at {url} is spent. Add credit, then run again to continue.")
    if status == 403:
        return StopError(f"{said} Check that the key may use {endpoint.model}.")
    if with_photo and status != 429 and _PHOTO.search(words):
        advice = f"{said} Name a model that reads photos, or set [llm] photos = false."
        if _UNSUPPORTED.search(words):
            return StopError(advice)
        if status < 500:
            return CallError("photo rejected", advice)
    if status in (404, 405) or status < 400:
        return StopError(f"{said} Check the model's name, and the url, which usually ends in /v1.")
    if status not in (408, 409, 429) and status < 500:
        return CallError("request rejected", said)

    wait = retry_after(error.response.headers)
    if wait is not None and wait > LONGEST_WAIT:
        return StopError(f"{url} asks for a pause of {wait / 60:,.0f} minutes. Run again then.")
    if status == 429:
        return PassingError(RATE_LIMIT, f"{said} Lower [llm] requests_per_minute.", wait)
    return PassingError("server error", f"{said} Check the server, or run again later.", wait)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks to wait, given as milliseconds, seconds or a date."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        try:
            if 0 <= (seconds := float(headers[name]) / per_second) < math.inf:
                return seconds
        except (KeyError, ValueError):
            continue
    try:
        until = email.utils.parsedate_to_datetime(headers.get("retry-after", ""))
        return max(0.0, until.timestamp() - time.time())
    except (ValueError, OverflowError):
        return None


def redact(text: str, key: str) -> str:
    """A server's text as one short, printable line, less each word with part of the key in it."""
    size = min(len(key), _KEY_FRAGMENT)
    fragments = {key[start : start + size] for start in range(len(key) - size + 1)} - {""}
    printable = "".join(c if c.isprintable() else " " for c in text[:2000])
    words = (printable.replace(key, "[key]") if key else printable).split()
    return " ".join("[key]" if any(f in word for f in fragments) else word for word in words)[:240]


def _message(error: openai.APIStatusError) -> str:
    body = error.body
    if isinstance(body, dict):
        body = body.get("message") or body.get("detail") or body
    return str(body or "no reason given")
