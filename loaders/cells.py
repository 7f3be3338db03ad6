"""Columns of text to numbers, times and choices, as people write them.

Each parser takes a column's distinct non-empty cells and gives a value for each, or a `Bad`.
The column is read as a whole, because one cell often settles how the others are meant.
"""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from graphrec.loaders.tables import column_key

BLANKS = frozenset({"", "-", "n/a", "na", "#n/a", "nan", "nat", "null", "none", "\\n"})


@dataclass(frozen=True)
class Bad:
    cause: str


Parser = Callable[[Sequence[str]], Sequence[object]]


def choice(meanings: Mapping[str, object], wanted: str) -> Parser:
    bad = Bad(f"is not {wanted}")
    return lambda cells: [meanings.get(column_key(cell), bad) for cell in cells]


_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩円]|[A-Z]{3}|kr\.?|zł|Kč)?"
_AMOUNT = re.compile(rf"([-+]?){_CURRENCY}([-+]?)([.,]?\d[\d.,]*?)([eE][-+]?\d+)?{_CURRENCY}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3})*?([.,])\d{3}")


def numbers(cells: Sequence[str], decimal_mark: str = "") -> list[float | Bad]:
    """`1.299,00`, `12,420` and `75.00 USD`. `decimal_mark` is assumed if no cell shows one."""
    tidy = (re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", cell)) for cell in cells)
    amounts = [_AMOUNT.fullmatch(cell.replace("−", "-")) for cell in tidy]
    shown = {_decimal_mark(amount[3]) for amount in amounts if amount} - {""}
    usual = "".join(shown) if len(shown) == 1 else "" if shown else decimal_mark

    def value(amount: re.Match[str] | None) -> float | Bad:
        if not amount:
            return Bad("is not a number")
        sign, digits = amount[1] + amount[2], amount[3]
        mark = _decimal_mark(digits) or usual or ("." if amount[4] else "")
        if not mark and ("." in digits or (shown and "," in digits)):
            return Bad("may have decimals or thousands; write it as 1299 or as 1.2990")
        whole, _, fraction = digits.partition(mark or ".")
        if not re.fullmatch(r"\d*", whole) and not _THOUSANDS.fullmatch(whole):
            return Bad("is not a number")
        try:
            number = float(f"{sign}{re.sub('[.,]', '', whole)}.{fraction}0{amount[4] or ''}")
        except ValueError:
            return Bad("is not a number")
        return number if math.isfinite(number) else Bad("is too large")

    return [value(amount) for amount in amounts]


def _decimal_mark(digits: str) -> str:
    """The decimal mark that this one number proves, if any."""
    marks = re.findall("[.,]", digits)
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    if not marks or (len(marks) == 1 and _THOUSANDS.fullmatch(digits)):
        return ""
    return marks[-1]


_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "円": "JPY"}
_EPOCH = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})\b,?(.*)")
_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d{1,2}\1\d{1,2}(?!\d)|\d{8}(T|$)")
_NAMED_MONTH = re.compile(
    r"(?=.*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))\D*\d{1,4}\D+\d{1,4}", re.I
)


def times(cells: Sequence[str]) -> list[int | Bad]:
    """Milliseconds since 1970. A time without a zone is in UTC."""
    short = [match for cell in cells if (match := _DAY_AND_MONTH.fullmatch(cell))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in short)
    month_first = any(int(match[3]) > 12 for match in short)

    def spelled_out(cell: str) -> str | Bad:
        if epoch := _EPOCH.fullmatch(cell):
            milliseconds = int(epoch[2] or float(epoch[1]) * 1000)
            return pd.Timestamp(milliseconds, unit="ms").isoformat()
        if match := _DAY_AND_MONTH.fullmatch(cell):
            first, _, second, year, clock = match.groups()
            if day_first == month_first and int(first) != int(second):
                return Bad("does not show whether day or month comes first; write 2026-04-03")
            day, month = (first, second) if day_first else (second, first)
            if int(month) <= 12:
                return f"{year if len(year) == 4 else '20' + year}-{month:0>2}-{day:0>2}{clock}"
        cell = re.sub(r"^(\d{4})年(\d+)月(\d+)日", r"\1-\2-\3 ", cell).strip()
        return cell if _YEAR_FIRST.match(cell) or _NAMED_MONTH.match(cell) else ""

    spellings = [spelled_out(cell) for cell in cells]
    texts = pd.Series([text if isinstance(text, str) else "" for text in spellings], dtype="str")
    parsed = _milliseconds(texts, "ISO8601")
    parsed = parsed.fillna(_milliseconds(texts[parsed.isna()], "mixed"))
    unreadable = Bad("is not a date such as 2026-04-03")
    return [
        text if isinstance(text, Bad) else unreadable if math.isnan(time) else int(time)
        for text, time in zip(spellings, parsed, strict=True)
    ]


def currency_in(cell: str) -> str | None:
    """The currency that a price names beyond doubt: `$` and `¥` are several."""
    found = re.search(r"(?<![A-Z])[A-Z]{3}(?![A-Z])|[€£₹₩円]", cell)
    return _SIGNS.get(found[0], found[0]) if found else None


def _milliseconds(texts: pd.Series, layout: str) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        moments = pd.to_datetime(texts, format=layout, utc=True, errors="coerce")
    moments = moments.where(moments.dt.year.between(1900, 2200))
    return (moments - pd.Timestamp(0, tz="UTC")) // pd.Timedelta(milliseconds=1)
