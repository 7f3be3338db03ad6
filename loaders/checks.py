"""Sheets of text to typed rows. Every fault is found before anything is written."""

from functools import partial

import numpy as np
import pandas as pd

from graphrec.domain import EVENTS, SLOTS, SPLITS
from graphrec.loaders import cells
from graphrec.loaders.cells import Bad, Parser, choice
from graphrec.loaders.sheet import REQUIRED, BadRow, Sheet
from graphrec.loaders.tables import column_key
from graphrec.loaders.wear import ANYONE, audience_of, slot_of

MAX_ID = 250
MAX_CATEGORY = 1_000
MAX_TEXT = 100_000
MAX_PIECES = 100
_ROUNDED = r"\d[.,]\d+E\+\d\d"  # What a spreadsheet leaves of a long id.

_EVENTS = (
    {name: name for name in EVENTS}
    | {relationship.lower(): name for name, relationship in EVENTS.items()}
    | {"click": "view", "add_to_cart": "cart", "buy": "purchase", "order": "purchase"}
    | {"view_item": "view", "addtocart": "cart", "transaction": "purchase", "bought": "purchase"}
)
_SPLITS = {name: name for name in SPLITS} | {"val": "valid", "validation": "valid"}
_YES = "true yes y t 1 1_0 wahr vrai verdadero sí si ja in_stock instock available active"
_ON_ORDER = "preorder pre_order backorder available_for_order limited_availability build_to_order"
_NO = "false no n f 0 0_0 falsch faux falso nein out_of_stock outofstock sold_out discontinued"
_AVAILABLE = dict.fromkeys(f"{_YES} {_ON_ORDER}".split(), True) | dict.fromkeys(_NO.split(), False)
_INITIALS = {"w": "women", "f": "women", "m": "men", "k": "kids"}


def check(sheet: Sheet) -> tuple[pd.DataFrame, list[BadRow]]:
    """The sheet's rows with typed cells, None for an empty one; and its faults."""
    text, faults = sheet.rows, list[BadRow]()

    def report(where: pd.Series, cause: str) -> None:
        faults.extend(
            BadRow(sheet.file.label, line, cause) for line in where.index[where.to_numpy()]
        )

    for group in REQUIRED[sheet.table]:
        present = [column for column in group if column in text]
        report(
            text[present].eq("").all(axis=1), f"{' or '.join(present).replace(' _', ' ')} is empty"
        )

    parsers, columns = _parsers(sheet), {}
    for column in text:
        limit = _length_limit(column)
        report(text[column].str.len() > limit, f"{column} is longer than {limit:,} characters")
        if limit == MAX_ID:
            report(
                text[column].str.fullmatch(_ROUNDED),
                f"{column} was rounded by a spreadsheet, as in 1.23E+12; export it again as text",
            )
        if column in parsers:
            values, bad = _parse(text[column].str[:limit], parsers[column])
            name = column.lstrip("_").replace("orderable", "availability")
            faults += [BadRow(sheet.file.label, line, f"{name} {cause}") for line, cause in bad]
        else:
            # Equal cells share one object, which keeps millions of events small.
            codes, distinct = pd.factorize(text[column])
            values = np.array([cell or None for cell in distinct.tolist()], dtype=object)[codes]
        columns[column] = values
    if "price" in text and "currency" not in text:
        named = np.array([cells.currency_in(cell) for cell in text.price.tolist()], dtype=object)
        if any(named):
            columns["currency"] = named
    rows = pd.DataFrame(columns, index=text.index, dtype=object)

    for where, cause in _conflicts(sheet.table, rows):
        report(where, cause)
    return rows, faults


def _length_limit(column: str) -> int:
    if column.endswith("_id") or column == "sku":
        return MAX_ID
    return MAX_CATEGORY if column == "category" else MAX_TEXT


def _parsers(sheet: Sheet) -> dict[str, Parser]:
    # In a file with typed cells, a number is written the one way that machines write it.
    numbers = partial(cells.numbers, decimal_mark="." if sheet.file.typed else "")
    return {
        "price": lambda texts: [_not_negative(number) for number in numbers(texts)],
        "_sale_price": lambda texts: [_not_negative(number) for number in numbers(texts)],
        "quantity": lambda texts: [_whole(number) for number in numbers(texts)],
        "stock": lambda texts: [_whole(number) for number in numbers(texts)],
        "rating": numbers,
        "currency": lambda texts: [cells.currency_in(text.upper()) or text for text in texts],
        "listed_at": cells.times,
        "created_at": cells.times,
        "timestamp": cells.times,
        "available": choice(_AVAILABLE, "true or false"),
        "_orderable": choice(_AVAILABLE, "in_stock, out_of_stock, preorder or backorder"),
        "event": choice(_EVENTS, f"one of {', '.join(EVENTS)}"),
        "split": choice(_SPLITS, f"one of {', '.join(SPLITS)}"),
        "slot": lambda texts: [_slot(text) for text in texts],
        "audience": lambda texts: [_audience(text) for text in texts],
    }


def _parse(column: pd.Series, parser: Parser) -> tuple[np.ndarray, list[tuple[int, str]]]:
    codes, found = pd.factorize(column)
    distinct = found.tolist()
    filled = [text for text in distinct if text.casefold() not in cells.BLANKS]
    meanings = dict(zip(filled, parser(filled), strict=True))
    values = np.array([meanings.get(text) for text in distinct], dtype=object)
    bad = np.array([isinstance(value, Bad) for value in values], dtype=bool)[codes]
    causes = {text: value.cause for text, value in meanings.items() if isinstance(value, Bad)}
    faults = [(line, f"{text[:60]!r} {causes[text]}") for line, text in column[bad].items()]
    parsed = values[codes]
    parsed[bad] = None
    return parsed, faults


def _not_negative(number: float | Bad) -> float | Bad:
    return Bad("is negative") if isinstance(number, float) and number < 0 else number


def _whole(number: float | Bad) -> int | Bad:
    if isinstance(number, Bad):
        return number
    return int(number) if number.is_integer() and abs(number) < 2**53 else Bad("is not a count")


def _slot(text: str) -> str | Bad:
    if column_key(text) in SLOTS:
        return column_key(text)
    return slot_of(text) or Bad(f"is not one of {', '.join(SLOTS)}")


def _audience(text: str) -> str:
    return _INITIALS.get(text.lower()) or audience_of(text) or ANYONE


def _conflicts(table: str, rows: pd.DataFrame) -> list[tuple[pd.Series, str]]:
    """Rows that are sound alone, but contradict themselves or an earlier row."""

    def redefined(*key: str) -> pd.Series:
        named = rows[list(key)].notna().all(axis=1)
        return named & rows.duplicated(list(key)) & ~rows.duplicated()

    if table == "items":
        return [(redefined("item_id"), "an earlier row has this item_id with other values")]
    if table == "variants":
        return [(redefined("item_id", "sku"), "an earlier row has this sku with other values")]
    found: list[tuple[pd.Series, str]] = []
    if table == "outfits":
        outfits = rows.groupby("outfit_id", sort=False)
        found.append((outfits.cumcount() == MAX_PIECES, f"the outfit has over {MAX_PIECES} pieces"))
        for column in rows.columns.intersection(["user_id", "split"]):
            differs = rows[column].notna() & rows[column].ne(outfits[column].transform("first"))
            differs &= rows.outfit_id.notna()
            found.append((differs, f"an earlier row gives this outfit another {column}"))
    elif table == "interactions" and "item_id" in rows and "outfit_id" in rows:
        both = rows.item_id.notna() & rows.outfit_id.notna()
        found.append((both, "give item_id or outfit_id, not both"))
    if table == "interactions" and "event_id" in rows:
        found.append((redefined("event_id"), "an earlier row has this event_id with other values"))
    return found
