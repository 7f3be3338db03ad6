"""One name for each attribute value, however a catalogue or an LLM spells it."""

import functools
import re
import tomllib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from importlib import resources

from graphrec.enrich.words import clean, key, words

MAX_LENGTH = 40
_LONGEST_LABEL = 300  # Anything beyond is a description in the wrong column.
_LONGEST_PHRASE = 12  # In words, which in Japanese can be single characters.
_LIST_SEPARATOR = re.compile(r"[/,;|&+×、・／()（）]| and | y ", re.IGNORECASE)


def keys(phrases: str) -> frozenset[str]:
    """The keys of a comma-separated list."""
    return frozenset(map(key, phrases.split(","))) - {""}


_MISSING = keys(
    """unknown, undefined, unspecified, not specified, not applicable, not available, not visible,
    n/a, none, null, nil, nan, no, other, misc, various, assorted, default, default title, tbd,
    one color, one colour, no color, no colour, as shown, desconocido, otro, otra, ninguno, varios,
    no aplica, sin definir, unico, その他, 不明, なし, 無し, 該当なし, 未設定"""
)


@dataclass(frozen=True)
class Value:
    name: str
    family: str
    hex: str = ""


@dataclass(frozen=True)
class Lexicon:
    """One kind's file in `lexicon/`, with phrases as their keys."""

    labels: dict[str, Value]  # Every phrase that names a value.
    phrases: frozenset[str]  # Those that mean it even in running text.
    lists: dict[str, frozenset[str]]  # The file's top-level word lists.

    def listed(self, name: str) -> frozenset[str]:
        return self.lists.get(name, frozenset())


@functools.cache
def lexicon(kind: str) -> Lexicon:
    file = resources.files("graphrec.enrich") / "lexicon" / f"{kind}.toml"
    content = tomllib.loads(file.read_text(encoding="utf-8"))
    lists = {name: keys(text) for name, text in content.items() if isinstance(text, str)}
    labels: dict[str, Value] = {}
    phrases: set[str] = set()
    for family in (name for name in content if name not in lists):
        for name, entry in content[family].items():
            in_text, in_labels = keys(entry.get("text", "")), keys(entry.get("label", ""))
            value = Value(name, family, entry.get("hex", ""))
            labels |= dict.fromkeys([key(name), *sorted(in_text | in_labels)], value)
            phrases |= (in_text | {key(name)}) if entry.get("plain", True) else in_text
    return Lexicon(labels, frozenset(phrases), lists)


def known_values(kind: str) -> list[str]:
    return list(dict.fromkeys(value.name for value in lexicon(kind).labels.values()))


@functools.lru_cache(maxsize=100_000)
def canonical(kind: str, raw: str) -> str | None:
    """The vocabulary's name for a label, or None if it says nothing. A list gives its first."""
    raw = raw[:_LONGEST_LABEL]
    label = clean(raw)[:MAX_LENGTH].strip()
    if key(label) in _MISSING or not any(c.isalnum() for c in label):
        return None
    for candidate in (label, _LIST_SEPARATOR.split(raw)[0]):
        if name := _look_up(kind, candidate):
            return name
    # Colour options often hold a print's name instead.
    return None if kind == "color" and _look_up("pattern", label) else label


def closest_known(kind: str, name: str) -> Value | None:
    """The lexicon's value that a name is, or is a variety of: "dusty sage" is a sage."""
    known = lexicon(kind).labels
    if key(name) in known:
        return known[key(name)]
    inside = [phrase for phrase in _split(words(name), known) if phrase in known]
    if kind != "color":
        # "long" says little about "long back hem".
        inside = [phrase for phrase in inside if phrase in lexicon(kind).phrases]
    # A plain colour word outranks a figurative one: "stone blue" and "blue stone" are blue.
    ranked = sorted(inside, key=lambda phrase: phrase in lexicon(kind).phrases)
    return known[ranked[-1]] if ranked else None


@functools.lru_cache(maxsize=100_000)
def family_of(kind: str, name: str) -> str:
    """The lexicon's family for a name, or the name itself if the lexicon cannot place it."""
    value = closest_known(kind, name)
    return value.family if value else name


def _look_up(kind: str, label: str) -> str | None:
    known = lexicon(kind)
    if key(label) in known.labels:
        return known.labels[key(label)].name
    if kind == "color":
        return _shade(label)
    # "Striped pattern", "V neckline": the rest of the label only repeats the kind.
    spare = known.listed("heads") | known.listed("fields")
    rest = [word for word in _split(words(label), {*known.labels, *spare}) if word not in spare]
    value = known.labels.get("".join(rest))
    return value.name if value else None


def _shade(label: str) -> str | None:
    """A known colour among words that only say how light it is, or nothing about it."""
    colors = lexicon("color")
    light, dark = colors.listed("light"), colors.listed("dark")
    spare = light | dark | colors.listed("filler") | lexicon("pattern").labels.keys()
    parts = list(_split(words(label), spare | colors.labels.keys()))
    named = {colors.labels.get(part) for part in parts if part not in spare}
    if len(named) != 1 or (value := named.pop()) is None:
        return None
    tone = "light" if light.intersection(parts) else "dark" if dark.intersection(parts) else ""
    return colors.labels.get(tone + key(value.name), value).name


def _split(pieces: Sequence[str], phrases: Container[str]) -> Iterator[str]:
    """The pieces, joined into the longest phrases that they form."""
    start = 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + _LONGEST_PHRASE), start + 1, -1)
        end = next((end for end in ends if "".join(pieces[start:end]) in phrases), start + 1)
        yield "".join(pieces[start:end])
        start = end
