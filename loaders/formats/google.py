"""Google Merchant Center feeds: RSS, Atom, or a table with the attributes as its header."""

import re
from collections.abc import Sequence
from xml.parsers import expat

import pandas as pd

from graphrec.errors import InputError
from graphrec.loaders.limits import MAX_DEPTH
from graphrec.loaders.markup import plain_text
from graphrec.loaders.offers import item_id, sale_prices
from graphrec.loaders.sheet import Sheet
from graphrec.loaders.source import Source
from graphrec.loaders.tables import table_in

_SAME = {"title": "title", "brand": "brand", "color": "color", "pattern": "pattern"}
_COLUMNS = _SAME | {"url": "link", "image": "image_link", "price": "price", "details": "material"}
_ATTRIBUTES = [
    *("id", "item_group_id", "description", "size", "availability", "sale_price", "gender"),
    *("sale_price_effective_date", "product_type", "google_product_category", "age_group"),
    *_COLUMNS.values(),
]
_OTHER_NAMES = {"summary": "description", "colour": "color"}
_XML_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")


def read(source: Source) -> list[Sheet]:
    if _XML_START.match(source.content):
        rows = _Entries(source).rows()
    else:
        rows = table_in(source, _is_header, wanted=lambda key: _name(key) in _ATTRIBUTES)
    if rows is None:
        return []
    rows = rows.rename(columns=_name)
    rows = rows.loc[:, ~rows.columns.duplicated()]
    offers = pd.DataFrame({ours: rows[name] for ours, name in _COLUMNS.items() if name in rows})
    if "description" in rows:
        offers["description"] = plain_text(rows.description)
    given = set(rows)
    rows = rows.reindex(columns=_ATTRIBUTES, fill_value="").astype("str")
    grouped = rows.item_group_id.ne("")
    period = rows.sale_price_effective_date
    starts, ends = (period.str.replace(cut, "", regex=True) for cut in ("/.*", ".*/"))
    standard = rows.google_product_category
    offers = offers.assign(
        item_id=rows.id.mask(grouped, list(map(item_id, rows.item_group_id, rows.color))),
        product_id=rows.id.mask(grouped, rows.item_group_id),
        sku=rows.id,
        size=rows["size"],
        _orderable=rows.availability,
        _sale_price=sale_prices(source, rows.sale_price, starts, ends),
        _standard=standard,
        _audience=rows.gender + " " + rows.age_group,
    )
    if "title" in given:
        offers["title"] = list(map(_without_size, plain_text(rows.title), rows["size"]))
    if given & {"product_type", "google_product_category"}:
        # The standard category may be given as a number, which names nothing for a person.
        named = standard.mask(standard.str.isdigit(), "")
        offers["category"] = rows.product_type.mask(rows.product_type.eq(""), named)
    whole = "item_group_id" in given
    return [
        Sheet("offers", source.file, offers.astype("str"), "Google Merchant", whole_products=whole)
    ]


def _name(key: str) -> str:
    name = key.removeprefix("g_")
    return _OTHER_NAMES.get(name, name)


def _is_header(keys: Sequence[str]) -> bool:
    names = set(map(_name, keys))
    return "id" in names and ("item_group_id" in names or {"link", "image_link"} <= names)


def _without_size(title: str, size: str) -> str:
    if not size:
        return title
    return re.sub(rf"(?i)\s*(?:[-–,/|(]\s*(?:size:? )?| size:? ){re.escape(size)}\)?$", "", title)


class _Entries:
    """The direct children of each `item` or `entry`: a price inside `shipping` is not the price."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._open: list[str] = []
        self._text: list[str] = []
        self._depth = 0  # Of the entry being read; 0 between entries.
        self._entries: list[dict[str, str]] = []
        self._lines: list[int] = []
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = lambda *_: self._refuse("it declares entities")

    def rows(self) -> pd.DataFrame | None:
        try:
            self._parser.Parse(self._source.content.lstrip(b" \t\r\n"), True)
        except (expat.ExpatError, ValueError, LookupError) as error:
            self._refuse(f"not valid XML in UTF-8 ({str(error).partition(':')[0]})")
        rows = pd.DataFrame(self._entries, self._lines, dtype="str").fillna("")
        if "id" not in rows:
            return None
        # A feed on a single line has no line numbers to tell its entries apart.
        return rows if rows.index.is_unique else rows.set_axis(range(1, len(rows) + 1))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(name := _name(tag.rpartition(":")[2].lower()))
        if len(self._open) > MAX_DEPTH:
            self._refuse(f"XML is nested more than {MAX_DEPTH} deep")
        if not self._depth and name in ("item", "entry"):
            self._depth = len(self._open)
            self._entries.append({})
            self._lines.append(self._parser.CurrentLineNumber)
        elif len(self._open) <= self._depth + 1 or not self._depth:
            self._text[:] = [attributes.get("href", "")]

    def _end(self, tag: str) -> None:
        name = self._open.pop()
        if self._depth and len(self._open) == self._depth and name in _ATTRIBUTES:
            entry, text = self._entries[-1], "".join(self._text).strip()
            # The first of repeated attributes counts, but Google's `g:id` before Atom's `id`.
            if name not in entry or (name == "id" and ":" in tag):
                entry[name] = text
        elif len(self._open) < self._depth:
            self._depth = 0

    def _refuse(self, cause: str) -> None:
        place = f"{self._source.file.label}, line {self._parser.CurrentLineNumber}"
        raise InputError(f"{place}: {cause}. Export the feed again.")
