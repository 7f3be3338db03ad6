"""Templates in, responses out."""

import re
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from graphrec.domain import item_name
from graphrec.web import cookies
from graphrec.web.assets import static_url, thumbnail_url
from graphrec.web.visitors import here, remember_visitor

# Browsers read a backslash as a slash and skip tabs, so neither may hide a second slash.
_LOCAL = re.compile(r"/(?![/\\])[!-~]*")
_SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥", "INR": "₹", "KRW": "₩"}
_WITHOUT_CENTS = ("JPY", "KRW")
_MAX_MESSAGE = 300


def render(
    request: Request, template: str, status: int = 200, /, **context: object
) -> HTMLResponse:
    """Templates also get `request`, `viewer`, `storefront`, `here`, and `redirect`'s `flash`."""
    viewer, flash = request.state.viewer, cookies.read(request, "flash")
    common = {"request": request, "viewer": viewer, "here": here(request), "flash": flash}
    common["storefront"] = request.app.state.storefront
    response = HTMLResponse(templates.get_template(template).render(common | context), status)
    if flash:
        cookies.drop(request, response, "flash")
    # Another site's form arrives without the cookie, which the answer must not then replace.
    if viewer.new and request.method == "GET":
        remember_visitor(request, response, viewer)
    return response


def redirect(request: Request, to: str, message: str = "") -> RedirectResponse:
    """Go to a page of this site, never of another, which then shows the message once."""
    response = RedirectResponse(local(to), 303)
    if message:
        cookies.write(request, response, "flash", message[:_MAX_MESSAGE], timedelta(minutes=1))
    return response


def local(address: str, otherwise: str = "/") -> str:
    return address if _LOCAL.fullmatch(address) else otherwise


def url(path: str, /, **query: object) -> str:
    """Ids go in the query, where any text stays itself. Empty values are left out."""
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def url_with(request: Request, /, **changes: object) -> str:
    """This page's address with some parameters changed."""
    query = request.query_params
    return url(request.url.path, **{name: query.getlist(name) for name in query} | changes)


def money(amount: float | None, currency: str | None = None) -> str:
    if amount is None:
        return ""
    figure = f"{amount:,.{0 if currency in _WITHOUT_CENTS else 2}f}"
    if symbol := _SYMBOLS.get(currency or ""):
        return symbol + figure
    return f"{figure} {currency}" if currency else figure


def title_of(item: object) -> str:
    """What to call anything that has an item's `id`, `title` and `category`."""
    title, category, id = (getattr(item, name, None) for name in ("title", "category", "id"))
    return item_name(title, category or "") or f"Item {id}"


def words(name: str) -> str:
    """A name such as `sleeve_length` as it starts a line."""
    return sentence(name.replace("_", " "))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(url=url, url_with=url_with, static=static_url, thumbnail=thumbnail_url)
templates.filters.update(
    money=money, title_of=title_of, words=words, sentence=sentence, number="{:,}".format
)
