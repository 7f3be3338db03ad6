"""Text cut into words that ignore case, accents, character width and plurals."""

import functools
import re
import unicodedata
from typing import Any

_JAPANESE = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
KATAKANA = re.compile(r"[\u30a0-\u30ff]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, without accents. Japanese voicing marks stay."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def clean(text: str) -> str:
    """Folded words with single spaces between them."""
    # Scripts such as Thai and Devanagari write vowels as marks, which `\\w` would drop.
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in fold(text))
    return " ".join("".join(kept).split())


def key(phrase: str) -> str:
    """What all spellings of a phrase share: "Off-White" and "OFFWHITE" have one key."""
    return "".join(map(_singular, _WORD.findall(fold(phrase))))


def words(text: str) -> list[str]:
    """The pieces that a phrase may start and end on. Those of a phrase join to its `key`."""
    runs = _WORD.findall(fold(text))
    if not text.isascii():
        runs = [word for run in runs for word in _segment(run)]
    return [_singular(run) for run in runs]


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] == "s" else word


def _segment(run: str) -> list[str]:
    if not _JAPANESE.search(run):
        return [run]
    pieces: list[str] = []
    for node in _tagger()(run):
        # The dictionary lacks most fashion compounds, so a phrase may lie anywhere inside one.
        compound = node.is_unk and KATAKANA.fullmatch(node.surface)
        pieces += list(node.surface) if compound else [node.surface]
    return pieces


@functools.cache
def _tagger() -> Any:
    import fugashi
    import ipadic

    return fugashi.GenericTagger(ipadic.MECAB_ARGS)
