"""The lexicon's phrases in one sentence, less those that are not about the item itself."""

import functools
from collections.abc import Set

from graphrec.domain import KINDS
from graphrec.enrich.vocabulary import lexicon
from graphrec.enrich.words import KATAKANA, words

_REACH = 4  # How many words from an adjective its noun may be.
_BARRIERS = ("stops", "parts", "garments", "nouns")
_ABOUT_PARTS = ("sleeve_length", "sleeve", "neck")


class Sentence:
    def __init__(self, text: str) -> None:
        self._words = words(text)
        self._grammar = lexicon("grammar").lists
        # For each word that starts any phrases: those phrases, shortest first, and their ends.
        self._spans: dict[int, dict[str, int]] = {}
        self._scan()

    def mentions(self, group: str) -> bool:
        """Whether any word of a list in grammar.toml occurs."""
        return any(self._starts(start, self._grammar[group]) for start in self._spans)

    def values(self, kind: str, labelled: bool = False) -> list[str]:
        """The values named, in order. `labelled` says that the text is known to be of this kind."""
        known = lexicon(kind)
        traps = known.listed("traps")
        names, position = [], 0
        for start, spans in self._spans.items():
            if start < position:
                continue
            for phrase, end in reversed(spans.items()):
                if phrase in traps:
                    position = end
                    break
                if phrase in known.labels and (
                    labelled or phrase in known.phrases or self._reaches_head(kind, phrase, end)
                ):
                    if labelled or self._describes_item(kind, start, end):
                        names.append(known.labels[phrase].name)
                    position = end
                    break
        return list(dict.fromkeys(names))

    def _scan(self) -> None:
        phrases, prefixes = _index()
        ends = set()
        for start, word in enumerate(self._words):
            phrase, end = word, start + 1
            while phrase in prefixes:
                if phrase in phrases and (start in ends or not self._is_fragment(phrase, start)):
                    if phrase in self._grammar["asides"]:
                        return
                    self._spans.setdefault(start, {})[phrase] = end
                    ends.add(end)
                if end == len(self._words):
                    break
                phrase, end = phrase + self._words[end], end + 1

    def _is_fragment(self, phrase: str, start: int) -> bool:
        """Short katakana words turn up by chance inside longer ones: レース in グレース."""
        if len(phrase) > 3 or start == 0 or phrase == self._words[start] or phrase.isascii():
            return False
        return bool(KATAKANA.fullmatch(self._words[start - 1] + phrase))

    def _starts(self, position: int, phrases: Set[str]) -> bool:
        return not phrases.isdisjoint(self._spans.get(position, ()))

    def _reaches_head(self, kind: str, adjective: str, end: int) -> bool:
        """Whether an adjective belongs to a noun of this kind: "long, wide sleeves"."""
        known = lexicon(kind)
        if adjective in known.listed("bare"):
            return False
        for position in range(end, end + _REACH):
            if self._starts(position, known.listed("heads")):
                # In "short, puff-sleeved dress", only the nearest word is about the sleeves.
                return position == end or not self._words[position].endswith("ed")
            barriers = (self._grammar[group] for group in _BARRIERS)
            if any(self._starts(position, barrier) for barrier in barriers):
                break
        return False

    def _describes_item(self, kind: str, start: int, end: int) -> bool:
        grammar = self._grammar
        if self._starts(start - 1, grammar["negations"]):
            return False
        if self._starts(end, grammar["trailing_negations"]):
            return False
        if kind in _ABOUT_PARTS:
            return True
        before = start - 1
        while self._starts(before, grammar["links"]):
            before -= 1
        if self._starts(before, grammar["leading_parts"]) or self._starts(end, grammar["places"]):
            return False
        of_part = False
        for position in range(end, end + _REACH):
            if self._starts(position, grammar["garments"]):
                return True
            if self._starts(position, grammar["stops"]):
                break
            of_part = of_part or self._starts(position, grammar["parts"])
        return not of_part


@functools.cache
def _index() -> tuple[frozenset[str], frozenset[str]]:
    """Every phrase of every file, and every beginning of one."""
    phrases: set[str] = set()
    for name in (*KINDS, "grammar"):
        phrases.update(lexicon(name).labels, *lexicon(name).lists.values())
    prefixes = {phrase[:end] for phrase in phrases for end in range(1, len(phrase) + 1)}
    return frozenset(phrases), frozenset(prefixes)
