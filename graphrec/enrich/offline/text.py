"""Attributes that an item's English, Japanese or Spanish text states."""

import functools
import re

import pandas as pd

from graphrec.domain import KINDS
from graphrec.enrich.offline.phrases import Sentence
from graphrec.enrich.vocabulary import lexicon
from graphrec.enrich.words import key

_LONGEST_TEXT = 2000  # What follows is mostly about care and delivery.
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|[。！？※•\n]")
_FIELD = re.compile(r"\s*([^:：]{1,20}(?=[:：])|Colou?r(?= [A-Z]))[:： ](.+)")
_TITLE_OPTION = re.compile(r"(?: in | [-–—|/] |, |[(（])([^(（]{2,30}?)[)）]?\s*$")
_ACCESSORIES = re.compile(r" (?:with|con) ", re.IGNORECASE)
_SEVERAL_CATEGORIES = re.compile(r"[&,/・]| and | y ")

Found = dict[str, str]  # From kind to name.


def read_texts(items: pd.DataFrame) -> pd.DataFrame:
    """A column for each kind, with "" where the text says nothing."""
    # The colourways of a product share its text, which then gives the colour of at most one.
    shared = items.duplicated(["product_id", "title"], keep=False) & (items["product_id"] != "")
    columns = ["title", "description", "details", "category", "brand", "color"]
    rows = [_read(*cells) for cells in zip(*(items[c].tolist() for c in columns), strict=True)]
    found = pd.DataFrame(rows, index=items.index, columns=list(KINDS), dtype=str).fillna("")
    found.loc[shared, "color"] = [
        _fields(text).get("color", "") for text in items["details"][shared]
    ]
    return found


def _read(
    title: str, description: str, details: str, category: str, brand: str, color: str
) -> Found:
    if brand:  # "Red Wing" and "Off-White" are no colours.
        title, description = (_without(brand, text) for text in (title, description))
    # Later ones win.
    return (
        _category(category)
        | _body(details)
        | _description(description)
        | _title(title)
        | _only(_sentence(color), "pattern")  # "Navy Stripe"
        | _fields(description)
        | _fields(details)
    )


def _without(brand: str, text: str) -> str:
    return text.replace(brand, " ").replace(brand.upper(), " ").replace(brand.title(), " ")


def _title(title: str) -> Found:
    title = title[:_LONGEST_TEXT]
    found = _sentence(title)
    # "Olive" may be the model's name, but not in "Jane Dress - Olive".
    option = _TITLE_OPTION.search(title)
    if option and (color := lexicon("color").labels.get(key(option[1]))):
        return found | {"color": color.name}
    return found


def _description(description: str) -> Found:
    """Only the opening says what the whole item looks like; later colours are those of details."""
    opening = next(iter(_sentences(description)), "")
    main_clause = _ACCESSORIES.split(opening)[0]
    return (
        _body(description)
        | _only(_sentence(opening), "pattern")
        | _only(_sentence(main_clause), "color")
    )


@functools.lru_cache(maxsize=10_000)
def _body(text: str) -> Found:
    found: Found = {}
    for sentence in reversed(_sentences(text)):
        found |= _sentence(sentence)
    return {kind: name for kind, name in found.items() if kind not in ("color", "pattern")}


def _category(path: str) -> Found:
    leaf = path.rpartition(">")[2]
    return {} if _SEVERAL_CATEGORIES.search(leaf) else _body(leaf)


@functools.lru_cache(maxsize=10_000)
def _fields(text: str) -> Found:
    """Lines such as "Fit: loose", "Color Navy" and "柄：ストライプ"."""
    found: Found = {}
    for field in filter(None, map(_FIELD.fullmatch, _sentences(text))):
        found |= _field(key(field[1]), field[2])
    return found


@functools.lru_cache(maxsize=50_000)
def _field(name: str, value: str) -> Found:
    kinds = [kind for kind in KINDS if name in lexicon(kind).listed("fields")]
    named = {kind: Sentence(value).values(kind, labelled=True) for kind in kinds}
    return {kind: names[0] for kind, names in named.items() if len(names) == 1}


@functools.lru_cache(maxsize=50_000)
def _sentence(text: str) -> Found:
    sentence = Sentence(text)
    if sentence.mentions("closing_asides"):
        return {}
    named = {kind: sentence.values(kind) for kind in KINDS}
    if len(named["color"]) > 1:  # A choice or a mix, which the photo can settle.
        del named["color"]
    return {kind: names[0] for kind, names in named.items() if names}


def _sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text[:_LONGEST_TEXT]) if part.strip()]


def _only(found: Found, kind: str) -> Found:
    return {kind: found[kind]} if kind in found else {}
