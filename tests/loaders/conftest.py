"""Readers are tested through the import's plan, which needs no database."""

import pytest

from graphrec.ingest.plan import plan_import


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def read():
    """`read(path, "items", "item_id", "price")` gives those cells of each row."""

    def cells(path, table, *columns, mapping=None):
        sheets = plan_import([path], mapping).of(table)
        rows = [row for sheet in sheets for row in sheet.rows.to_dict("records")]
        picked = [tuple(row.get(column) for column in columns) for row in rows]
        return picked if len(columns) > 1 else [cell for (cell,) in picked]

    return cells
