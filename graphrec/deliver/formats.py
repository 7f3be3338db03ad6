"""Which export is meant, and writing it. Each writer is imported only when it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.errors import InputError
from graphrec.loaders.subgraph import Subgraph
from graphrec.workspace import Workspace

if TYPE_CHECKING:
    from graphrec.recommend.recommender import Recommender

FORMATS = ("snapshot", "graphml", "bloom", "csv", "partners", "shopify")
_OF_SUFFIX = {".graphml": "graphml", ".json": "bloom"}


def choose_format(path: str | Path, format: str | None) -> str:
    suffix = Path(path).suffix.lower()
    if not format and suffix == ".csv":
        raise InputError(
            "Add --format partners or --format shopify for recommendations. "
            "For graphrec's own files, name a folder: graphrec export out/"
        )
    is_folder = str(path).endswith(("/", "\\")) or Path(path).is_dir()
    format = format or ("csv" if is_folder else _OF_SUFFIX.get(suffix, "snapshot"))
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Use {', '.join(FORMATS)}.")
    return format


def export(
    workspace: Workspace,
    path: Path,
    format: str,
    part: Subgraph,
    k: int,
    recommender: "Callable[[], Recommender]",
) -> None:
    if format in ("snapshot", "graphml"):
        from graphrec.export import load_graph
        from graphrec.loaders.graphml import save_graphml
        from graphrec.loaders.snapshot import save_snapshot

        save = save_snapshot if format == "snapshot" else save_graphml
        save(load_graph(workspace, part, features=format == "snapshot"), path)
    elif format == "bloom":
        from graphrec.loaders.bloom import save_perspective

        save_perspective(path)
    elif part != Subgraph():
        raise InputError(f"The format {format} covers the whole shop. Leave out dates and seeds.")
    elif format == "csv":
        from graphrec.deliver.own_files import save_own_files

        save_own_files(workspace, path)
    else:
        from graphrec.deliver.partners import save_complementary, save_partners

        (save_complementary if format == "shopify" else save_partners)(recommender(), path, k)
