"""`db restore`. A mark in the graph keeps other commands out until it has finished."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from graphrec.backup import archive
from graphrec.backup.archive import Reader
from graphrec.backup.contents import files_at_stake, is_kept, load_files
from graphrec.backup.graph import NODES, RELATIONSHIPS, load_graph
from graphrec.backup.settings import load_settings
from graphrec.backup.summary import Summary
from graphrec.errors import InputError
from graphrec.progress import examples
from graphrec.settings import FILE_NAME
from graphrec.store.changes import announce, renew
from graphrec.store.erasures import digest_of
from graphrec.store.graph import Graph
from graphrec.store.own_nodes import drop_nodes, own_nodes, strangers
from graphrec.store.schema import require_compatible, require_known, set_state, state, upgrade
from graphrec.train.leftovers import Leftovers
from graphrec.workspace import Workspace

_ALWAYS = {NODES, RELATIONSHIPS, FILE_NAME}
_OF_THE_DATABASE = ("id", "constraints", "restoring")  # Marks that no backup brings.


def restore(workspace: Workspace, path: Path, overwrite: bool) -> Summary:
    with archive.reading(path) as reader:
        _require_usable(reader, path)
        with workspace.writing(), closing(workspace.connect()) as graph:
            if not (resumed := state(graph).get("restoring")):
                require_compatible(graph)
            present = own_nodes(graph.read)
            if not overwrite and not resumed:
                _require_empty(workspace, graph, present)
            _require_unattached(graph)
            _require_room(workspace, reader)
            if not resumed:
                upgrade(graph)
            overwrite = overwrite or resumed == "overwrite"
            set_state(graph, restoring="overwrite" if overwrite else "fill")
            summary = _replace(workspace, graph, reader, present, overwrite)
            os.sync()  # The files must outlast a power cut if the graph's mark does not.
            set_state(graph, restoring=None)
            renew(graph, history=True)
    workspace.reload()
    announce(workspace)
    return summary


def _replace(
    workspace: Workspace, graph: Graph, reader: Reader, present: list[str], overwrite: bool
) -> Summary:
    manifest = reader.manifest
    later = graph.read("backup/erasures_since", since=manifest.last_erasure)
    drop_nodes(graph, sorted({*present} - {erasure["id"] for erasure in later}))
    nodes, relationships = load_graph(graph, reader)
    marks = dict.fromkeys(state(graph)) | manifest.state
    set_state(graph, **{name: mark for name, mark in marks.items() if name not in _OF_THE_DATABASE})
    upgrade(graph)
    erased = _erase_again(graph, {erasure["digest"] for erasure in later})

    Leftovers(workspace.models.folder).clear()  # They hold the replaced shop's users.
    load_files(workspace, reader)
    load_settings(workspace, reader, overwrite)
    if manifest.model:
        workspace.models.promote(manifest.model)
    if manifest.state.get("demo"):
        (workspace.folder / "demo").mkdir(exist_ok=True)  # By this, `demo --remove` knows its own.
    notes = [f"Users who were erased since the backup stay erased: {erased:,}."] if erased else []
    return Summary(manifest.created_at, graph.uri, nodes, relationships, manifest.model, notes)


def _erase_again(graph: Graph, digests: set[str]) -> int:
    users = graph.read("backup/users")[0]["ids"] if digests else []
    erased = [user for user in users if digest_of(user) in digests]
    for user in erased:
        graph.write("writes/erase", user=user, digest=digest_of(user), again=True)
    return len(erased)


def _require_usable(reader: Reader, path: Path) -> None:
    require_known(reader.manifest.state["schema_version"], str(path))
    if odd := sorted(name for name in reader.sizes.keys() ^ _ALWAYS if not is_kept(name)):
        raise InputError(
            f"{path} is not laid out as this graphrec's backups are: see {examples(odd)}. "
            "Nothing was changed. Use another backup, or the graphrec that wrote this one."
        )


def _require_empty(workspace: Workspace, graph: Graph, nodes: list[str]) -> None:
    held = [f"{len(nodes):,} nodes at {graph.uri}"] if nodes else []
    if held := held + files_at_stake(workspace):
        raise InputError(
            f"{workspace.folder} already holds a shop ({examples(held, 3)}). "
            "Give --overwrite to replace it, or another --workspace."
        )


def _require_unattached(graph: Graph) -> None:
    if types := strangers(graph).types:
        raise InputError(
            f"Relationships of the types {', '.join(types)} join others' nodes to graphrec's, and "
            "a restore would delete them. Delete them yourself, or restore into another database."
        )


def _require_room(workspace: Workspace, reader: Reader) -> None:
    """The graph's members stand in for what Neo4j will take, where it shares the disk."""
    needed = sum(
        size
        for name, size in reader.sizes.items()
        if not (workspace.folder / name).exists()
        and (is_kept(name) or not workspace.settings.neo4j_uri)
    )
    if needed > (free := shutil.disk_usage(workspace.folder).free):
        raise InputError(
            f"The restore needs at least {needed / 1e6:,.0f} MB in {workspace.folder}, and "
            f"{free / 1e6:,.0f} MB are free. Nothing was changed."
        )
