"""The generated shop in a workspace, kept apart from any real one."""

import shutil
from pathlib import Path

from graphrec.demo import DemoShop, write_shop
from graphrec.errors import InputError
from graphrec.ingest.plan import plan_import
from graphrec.ingest.step import run_import
from graphrec.progress import log
from graphrec.store.own_nodes import drop_nodes, own_nodes
from graphrec.store.schema import set_state, state
from graphrec.workspace import Workspace


def install_demo(workspace: Workspace) -> DemoShop:
    graph = workspace.graph
    with workspace.writing():
        if not state(graph).get("demo") and any(graph.read("stats")[0].values()):
            raise InputError(
                "This workspace holds a shop's own data, and the demo would mix with it. "
                "Give the demo another --workspace, without NEO4J_URI."
            )
        used = [folder for folder in _folders(workspace) if any(folder.glob("*"))]
        if used and not _holds_demo(workspace):
            raise InputError(
                f"{used[0]} already holds files, which `demo --remove` would delete. "
                "Give the demo another --workspace."
            )
        (workspace.folder / "demo").mkdir(exist_ok=True)
        set_state(graph, demo=True)
        log.info("Generating the demo shop")
        shop = write_shop(workspace.folder / "demo")
        run_import(graph, plan_import([workspace.folder / "demo"], None), workspace.photos)
    return shop


def remove_demo(workspace: Workspace) -> None:
    graph = workspace.graph
    with workspace.writing():
        if not state(graph).get("demo"):
            raise InputError("This workspace does not hold the demo, so nothing was removed.")
        if _holds_demo(workspace):
            for folder in _folders(workspace):
                shutil.rmtree(folder, ignore_errors=True)
        drop_nodes(graph, own_nodes(graph.read))
        graph.write("remove_demo")


def _folders(workspace: Workspace) -> list[Path]:
    return [workspace.models.folder, workspace.photos.folder, workspace.folder / "demo"]


def _holds_demo(workspace: Workspace) -> bool:
    """The graph's mark is not enough: through NEO4J_URI, another workspace may have set it."""
    return bool(state(workspace.graph).get("demo")) and (workspace.folder / "demo").is_dir()
