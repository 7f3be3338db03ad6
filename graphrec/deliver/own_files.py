"""The graph as graphrec's own files, which `import` reads back."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from graphrec.domain import EVENTS
from graphrec.errors import InputError
from graphrec.files import needing_room, scratch_folder
from graphrec.ingest.report import iso_time
from graphrec.loaders.sheet import COLUMNS
from graphrec.loaders.spreadsheet import write_csv
from graphrec.loaders.wear import ANYONE
from graphrec.photos import PhotoStore
from graphrec.progress import log
from graphrec.store.graph import Graph, Row
from graphrec.workspace import Workspace

_PAGE = 2_500
_EVENT_NAMES = {relationship: name for name, relationship in EVENTS.items()}
_ONLY_READ = {"interactions": ("sku", "quantity")}


def save_own_files(workspace: Workspace, folder: Path) -> None:
    """The folder appears whole or not at all, and no file of the user's is replaced."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Name a new one.")
    folder = folder.resolve()
    with workspace.writing(), needing_room(folder), scratch_folder(folder.parent) as scratch:
        (part := scratch / "export").mkdir(mode=0o700)
        for table, known in COLUMNS.items():
            log.info(f"Writing {table}")
            columns = [name for name in known if name not in _ONLY_READ.get(table, ())]
            with (part / f"{table}.csv").open("w", encoding="utf-8", newline="") as out:
                for page, rows in enumerate(_pages(workspace.graph, table)):
                    if table == "items":
                        rows = [_item(row, workspace.photos, part) for row in rows]
                    cells = [[_cell(name, row.get(name)) for name in columns] for row in rows]
                    write_csv(pd.DataFrame(cells, columns=columns, dtype=object), out, page == 0)
        for vectors in workspace.folder.glob("*_vectors.npz"):
            shutil.copy(vectors, part)
        part.replace(folder)


def _pages(graph: Graph, table: str) -> Iterator[list[Row]]:
    after = ""
    while after is not None:
        [page] = graph.read(f"export/own_{table}", after=after, limit=_PAGE)
        yield page["rows"]
        after = page["last"]


def _item(row: Row, photos: PhotoStore, folder: Path) -> Row:
    row = row | dict(row["by_hand"]) | {"audience": row.get("audience") or ANYONE}
    if row.get("photo") and photos.path(row["photo"]).exists():
        row["image_file"] = f"photos/{row['photo']}"
        (folder / "photos").mkdir(exist_ok=True)
        shutil.copyfile(photos.path(row["photo"]), folder / row["image_file"])
    return row


def _cell(name: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and name in ("listed_at", "created_at", "timestamp"):
        return iso_time(value)
    text = str(value)
    if isinstance(value, float) and text[-4:-3] == ".":
        return f"{text}0"  # 1.299 could be read as thousands.
    return _EVENT_NAMES.get(text, text) if name == "event" else text
