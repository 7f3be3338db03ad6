"""What one file may hold. Each limit is checked before the memory is spent."""

from graphrec.errors import InputError

MAX_BYTES = 512 * 2**20  # As saved, and again when unpacked.
MAX_ROWS = 10_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000
MAX_DEPTH = 32  # Of XML and JSON.
MAX_PHOTO_BYTES = 50 * 2**20


def check_size(label: object, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{label} holds more than {MAX_BYTES >> 20} MiB. Split it into parts.")


def check_shape(label: object, rows: int, columns: int) -> None:
    for count, limit, unit in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{label} has more than {limit:,} {unit}. Split it into parts.")
