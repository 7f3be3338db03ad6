"""For a table that no reader knows: a mapping to start from."""

import difflib
import json
from collections.abc import Sequence
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders.names import renamed, table_named
from graphrec.loaders.sheet import COLUMNS, REQUIRED, describe_required
from graphrec.loaders.source import Source
from graphrec.loaders.tables import column_key, likely_header
from graphrec.progress import examples

_USUAL = {
    "items": ("title", "description", "category", "color", "price", "image"),
    "variants": ("size", "stock"),
    "outfits": ("user_id",),
    "interactions": ("event", "timestamp", "order_id"),
}
_OF_A_HISTORY = ("order", "customer", "user", "buyer", "client", "mail", "event")


def unrecognised(label: object, sources: Sequence[Source]) -> InputError:
    headers = [(likely_header(source), source) for source in sources]
    header, source = max(headers, key=lambda found: len(found[0]), default=([], None))
    if not header or source is None or header[0].startswith(("<", "{")):
        return InputError(f"{label} holds no table or product feed. Export it again.")
    if not "".join(header).isprintable():
        return InputError(f"{label} is not text. Save it as CSV in UTF-8.")
    header = [name[:60] for name in header]
    keys = [column_key(name) for name in header]
    is_history = any(word in key for key in keys for word in _OF_A_HISTORY)
    table = table_named(source.stem) or ("interactions" if is_history else "items")
    known = dict(zip(renamed(table, keys), header, strict=True))
    required = [group[0] for group in REQUIRED[table]]
    lines = []
    for column in dict.fromkeys([*required, *_USUAL[table], *filter(known.get, COLUMNS[table])]):
        unused = [key for key in known if key not in COLUMNS[table]]
        close = [column] if column in known else difflib.get_close_matches(column, unused, 1, 0.7)
        mark = "" if close or column in required else "# "
        lines.append(f"{mark}{column} = {_quoted(known[close[0]] if close else '')}")
    file = _quoted(Path(str(label)).name)
    return InputError(
        f"{label} has no header with {describe_required(table)}, and is no export that graphrec "
        f"knows. Its columns: {examples(header, 40)}.\n"
        "Save this as mapping.toml, fill in the columns, and add --mapping mapping.toml:\n\n"
        f"[{table}]\nfile = {file}\n\n[{table}.columns]\n" + "\n".join(lines)
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
