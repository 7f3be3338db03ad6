"""An item's slot and audience, from the shop's own words."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path


def slot_of(name: str) -> str | None:
    """The slot that a category path or a title shows, if any."""
    # The narrowest level of a path decides, and in it the last noun: a "shirt dress" is a dress.
    levels = [_plain(level) for level in re.split(r"[>›»]", name)]
    if any(_find("never", level) for level in levels[-2:] if not _find("slots", level)):
        return "other"
    for level in reversed(levels):
        if found := _find("never", level) or _find("slots", level):
            return found[-1]
    return None


def audience_of(text: str) -> str | None:
    """None where the text names no audience, or both women and men."""
    found = set(_find("audiences", _plain(text)))
    return "kids" if "kids" in found else found.pop() if len(found) == 1 else None


def _find(section: str, text: str) -> list[str]:
    return [str(match.lastgroup) for match in _pattern(section).finditer(text)]


def _plain(text: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[\W_]+", " ", unicodedata.normalize("NFC", unaccented)).strip()


@cache
def _pattern(section: str) -> re.Pattern[str]:
    lexicon = tomllib.loads(Path(__file__).with_name("wear.toml").read_text(encoding="utf-8"))
    groups = []
    for meaning, listed in lexicon[section].items():
        words = sorted(map(_plain, listed.split(",")), key=len, reverse=True)
        # Japanese is written without spaces, so its words have no edges to match.
        spaced = "|".join(word for word in words if word.isascii())
        joined = "|".join(word for word in words if not word.isascii())
        groups.append(rf"(?P<{meaning}>\b(?:{spaced})(?:e?s)?\b|{joined})")
    return re.compile("|".join(groups))
