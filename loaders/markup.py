"""HTML to the text that a shopper would read."""

import re
from html.parser import HTMLParser

import pandas as pd

_BLOCKS = re.compile(r"p|div|br|hr|li|[uo]l|tr|table|h\d|d[td]|section|blockquote")
_UNSEEN = ("script", "style", "title")
_SURELY_HTML = r"(?i)</(?:p|div|li|span|strong|b|em)>|<br ?/?>"


def plain_text(cells: pd.Series) -> pd.Series:
    return cells.map({cell: _text(cell) for cell in cells.unique()}).astype("str")


def plain_if_html(cells: pd.Series) -> pd.Series:
    """For a column that is usually text, where `<S>` or `a &amp; b` may be meant as written."""
    html = cells.str.contains(_SURELY_HTML)
    return cells.mask(html, plain_text(cells[html])) if html.any() else cells


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._hidden = tag in _UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self.parts.append("\n" if _BLOCKS.fullmatch(tag) else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(data)


def _text(html: str) -> str:
    reader = _Reader()
    reader.feed(html.replace("<![", "<!"))  # Word's marked sections stop older parsers.
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.parts).splitlines())
    return "\n".join(filter(None, lines))
