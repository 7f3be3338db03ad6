"""`db backup`."""

from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from graphrec.backup import archive
from graphrec.backup.archive import Manifest
from graphrec.backup.contents import save_files
from graphrec.backup.graph import save_graph
from graphrec.backup.settings import save_settings
from graphrec.backup.summary import Summary
from graphrec.errors import InputError
from graphrec.files import PRIVATE, replacing
from graphrec.store.erasures import erasures
from graphrec.store.graph import Run
from graphrec.store.own_nodes import strangers
from graphrec.store.schema import state
from graphrec.workspace import Workspace


def back_up(workspace: Workspace, path: Path) -> Summary:
    """Commands that write wait for it; a server's requests do not."""
    if path.is_file() and path.stat().st_size and not archive.is_backup(path):
        raise InputError(f"{path} exists and is not a graphrec backup. Name another file.")
    if not (workspace.folder if workspace.settings.neo4j_uri else workspace.server.home).exists():
        raise _nothing_in(workspace)
    with workspace.writing(), replacing(path, PRIVATE) as scratch:
        graph, model = workspace.graph, workspace.models.live()
        if model:
            workspace.models.describe(workspace.models.resolve(model))  # Refuses a damaged one.
        began = datetime.now(UTC).isoformat(timespec="seconds")
        marks, last_erasure = state(graph), max(erasures(graph).values(), default=0)

        def save(run: Run) -> tuple[int, int]:  # Neo4j may ask for it to be run again.
            with archive.writing(scratch) as writer:
                counts = save_graph(run, writer)
                if not counts[0]:
                    raise _nothing_in(workspace)
                save_files(workspace, writer, model)  # After the graph, so no photo is missing.
                save_settings(workspace, writer)
                writer.finish(
                    Manifest(began, version("graphrec"), marks, last_erasure, model, *counts)
                )
            return counts

        nodes, relationships = graph.transaction(save)
    others = strangers(graph)
    left_out = {"nodes with the labels": others.labels, "relationships of the types": others.types}
    notes = [
        f"Left out as not graphrec's: some {what} {', '.join(names)}."
        for what, names in left_out.items()
        if names
    ]
    return Summary(began, graph.uri, nodes, relationships, model, notes)


def _nothing_in(workspace: Workspace) -> InputError:
    """A mistyped workspace must not replace last night's backup."""
    return InputError(f"{workspace.folder} holds no shop to back up. Check --workspace.")
