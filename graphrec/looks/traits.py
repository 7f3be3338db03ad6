"""What an item's words and attributes tell a stylist of it. The knowledge is in stylist.toml."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from graphrec.enrich.vocabulary import keys, lexicon
from graphrec.enrich.words import key, words

_LONGEST_PHRASE = 3
_LONGEST_TEXT = 300
# What follows these words describes the thing: a "coat with belt" is no belt.
_ASIDE = re.compile(r"(?i) (?:with|w/|in|by|con) ")


class Cut(NamedTuple):
    """What sort of piece it is."""

    slot: str
    type: str  # Such as "sandals"; empty if unknown.
    kind: str  # A look has one piece of each; empty for no such limit.
    warmth: int
    formality: int
    small: bool  # As jewellery is: it shows little color.
    unseen: bool
    wearer: str  # "men" if the catalogue says so, "women" if only the type suggests it.


class Cloth(NamedTuple):
    """What it shows. Each field is empty if unknown."""

    color: str
    family: str
    loud_pattern: str
    leather: bool = False


@cache
def knowledge() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("stylist.toml").read_text(encoding="utf-8"))


def listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def facts_of(slot: str, name: str) -> Mapping[str, Any]:
    return knowledge()["types"].get(slot, {}).get(name, {})


@lru_cache(maxsize=200_000)
def read_cut(
    slot: str, category: str, title: str, attributes: tuple[str, ...] = (), audience: str = ""
) -> Cut:
    narrowest, title = category.rpartition(">")[2][:_LONGEST_TEXT], title[:_LONGEST_TEXT]
    name = _type(slot, narrowest, title)
    facts = facts_of(slot, name)
    small = facts.get("small", False)
    texts = () if small else (narrowest, title, *attributes)
    hinted = {hint for text in texts for hint in _named(text, _phrases("hints"))}
    entries = [facts, *(knowledge()["hints"][hint] for hint in hinted)]

    def total(field: str) -> int:
        return max(-2, min(2, sum(entry.get(field, 0) for entry in entries)))

    # Accessories that no word identifies are told apart by the shop's own categories.
    kind = facts.get("kind", (key(narrowest) or slot) if slot == "accessory" else "")
    unseen = slot == "other" or total("unseen") > 0
    wearer = "men" if audience == "men" else "women" * (not audience and "womens" in facts)
    return Cut(slot, name, kind, total("warmth"), total("formality"), small, unseen, wearer)


@lru_cache(maxsize=10_000)
def read_cloth(color: str, pattern: str) -> Cloth:
    patterns = knowledge()["patterns"]
    is_loud = _family("pattern", pattern) in listed(patterns["loud"])
    loud = pattern if is_loud and pattern not in listed(patterns["quiet"]) else ""
    if color == "multicolor":
        return Cloth("", "", loud or color)
    family = _family("color", color)
    return Cloth(color if family else "", family, loud)


def _type(slot: str, category: str, title: str) -> str:
    phrases = _phrases("types", slot)
    if named := list(_named(_ASIDE.split(title)[0], phrases)):
        # A "Tilly top" that is filed under blouses is a blouse.
        filed = set(_named(category, phrases))
        is_plain = _strength(slot, named[-1]) == 0 and len(filed) == 1 and slot != "accessory"
        return filed.pop() if is_plain and _strength(slot, *filed) else named[-1]
    # "Coats and jackets" may hold either, so the type that claims least is safest.
    return min(_named(category, phrases), key=lambda name: _strength(slot, name), default="")


def _strength(slot: str, name: str) -> int:
    facts = facts_of(slot, name)
    return sum(abs(facts.get(field, 0)) for field in ("warmth", "formality", "unseen"))


def _named(text: str, phrases: Mapping[str, str]) -> Iterator[str]:
    """The meanings of the phrases in a text, in order. The longest phrase at each word counts."""
    pieces, start = words(text), 0
    while start < len(pieces):
        ends = range(min(start + _LONGEST_PHRASE, len(pieces)), start, -1)
        end = next((end for end in ends if "".join(pieces[start:end]) in phrases), None)
        if end:
            yield phrases["".join(pieces[start:end])]
        start = end or start + 1


@cache
def _phrases(section: str, slot: str | None = None) -> dict[str, str]:
    entries = knowledge()[section].get(slot, {}) if slot else knowledge()[section]
    found: dict[str, str] = {}
    for name, entry in entries.items():
        for phrase in keys(entry.get("words", "")) | ({key(name)} if slot else set()):
            # `words` drops only the s of a plural: "watches" is "watche", "dresses" "dresse".
            found |= dict.fromkeys((phrase, f"{phrase}e", f"{phrase}se"), name)
    return found


def _family(kind: str, name: str) -> str:
    value = lexicon(kind).labels.get(key(name))
    return value.family if value else ""
