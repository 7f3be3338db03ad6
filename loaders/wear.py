"""An item's slot and audience, from the shop's own words."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

ANYONE = "unisex"  # Said of an item, as against not known.
_LONGEST = 1_000
# What follows these words describes the thing: a "dress with belt" is no belt.
_ASIDE = re.compile(r"(?i) (?:with|w/|in|for|by|con|para|de) |付き?の")


def guess_slot(category: str, title: str = "", standard: str = "", tags: str = "") -> str | None:
    """The shop's category decides, unless it is as broad as "Accessories" or "Knitwear".

    An item that is filed wrongly shows by a title that its tags or standard category bear out.
    """
    filed, named, classed = (_slot(name, vague=False) for name in (category, title, standard))
    tagged = {_slot(tag, vague=False) for tag in tags.split(",")[:100]} - {None, "other"}
    if named and (named == classed or (named in tagged and filed not in tagged)):
        return named
    if slot := filed or named or classed:
        return slot
    if len(tagged) == 1:
        return tagged.pop()
    return slot_of(category) or slot_of(title) or slot_of(standard)


def guess_audience(category: str, title: str = "", stated: str = "", tags: str = "") -> str | None:
    """`stated` is a feed's gender and age group. A "boy shirt" or a "baby tee" is for adults."""
    if "kids" in _find("audiences", _plain(stated)) and "adult" not in stated.lower():
        return "kids"
    named = audience_of(category) or audience_of(stated) or audience_of(title, "title_audiences")
    if named:
        return named
    found = {audience_of(tag, whole=True) for tag in re.split("[,>]", tags)[:100]} - {None}
    return "kids" if "kids" in found else found.pop() if len(found) == 1 else None


def slot_of(name: str) -> str | None:
    """The slot that a category path or a title shows, if any."""
    return _slot(name, vague=True)


@lru_cache(maxsize=10_000)
def audience_of(text: str, section: str = "audiences", whole: bool = False) -> str | None:
    """None where the text names no audience. With `whole`, it must say nothing else."""
    words = _plain(text)
    if whole and not _pattern(section).fullmatch(words.removesuffix(" s")):
        return None
    found = set(_find(section, words))
    return "kids" if "kids" in found else ANYONE if len(found) > 1 else next(iter(found), None)


@lru_cache(maxsize=10_000)
def _slot(name: str, vague: bool) -> str | None:
    levels = re.split(r"[>›»]", name[:_LONGEST])
    words = [_plain(level) for level in levels]
    if any(
        _find("never", level)
        for level in words[-2:]
        if not _find("slots", level) and len(words) > 1
    ):
        return "other"
    # The narrowest level of a path decides.
    for level in reversed(levels):
        for phrase in map(_plain, _ASIDE.split(level)):
            if slot := _noun(phrase):
                return slot
        if found := _find("vague", _plain(level)):
            return found[-1] if vague else None
    return None


def _noun(phrase: str) -> str | None:
    """In English and Japanese the last noun names the thing, in Spanish the first."""
    if found := _find("never", phrase) or _find("spanish", phrase)[:1] or _find("slots", phrase):
        return found[-1]
    return None


def _find(section: str, text: str) -> list[str]:
    return [_meanings(section)[match[1] or match[2]] for match in _pattern(section).finditer(text)]


def _plain(text: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[\W_]+", " ", unicodedata.normalize("NFC", unaccented)).strip()


@cache
def _meanings(section: str) -> dict[str, str]:
    lexicon = tomllib.loads(Path(__file__).with_name("wear.toml").read_text(encoding="utf-8"))
    entries = lexicon[section].items()
    return {_plain(word): meaning for meaning, words in entries for word in words.split(",")}


@cache
def _pattern(section: str) -> re.Pattern[str]:
    words = sorted(_meanings(section), key=len, reverse=True)
    # Japanese is written without spaces, so its words have no edges to match.
    spaced = "|".join(word for word in words if word.isascii())
    joined = "|".join(word for word in words if not word.isascii()) or "(?!)"
    return re.compile(rf"\b({spaced})(?:e?s)?\b|({joined})")
