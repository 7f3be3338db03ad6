"""The items that a visit has opened. They stay in a cookie, so merely looking stores nothing."""

import json
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Self
from urllib.parse import quote

from fastapi import Request, Response

from graphrec.web import cookies

_ENDS_AFTER = timedelta(minutes=30)
_MOST_CLICKS, _MOST_BYTES = 10, 3_000


@dataclass(frozen=True)
class Visit:
    id: str
    clicks: list[str]  # The latest is last.

    @classmethod
    def of(cls, request: Request) -> Self:
        try:
            match json.loads(cookies.read(request, "visit")[:_MOST_BYTES]):
                case [str(id), *clicks] if id.isalnum() and all(type(c) is str for c in clicks):
                    return cls(id[:32], clicks[-_MOST_CLICKS:])
        except (ValueError, RecursionError):
            pass
        return cls(secrets.token_hex(8), [])

    def go_on(self, request: Request, response: Response, item: str) -> None:
        clicks = [*(click for click in self.clicks if click != item), item][-_MOST_CLICKS:]
        while len(quote(text := json.dumps([self.id, *clicks]), safe="")) > _MOST_BYTES:
            clicks.pop(0)
        cookies.write(request, response, "visit", text, _ENDS_AFTER)
