"""The generated shop in a workspace, kept apart from any real one."""

import shutil

from graphrec.demo import DemoShop, write_shop
from graphrec.errors import InputError
from graphrec.ingest.plan import plan_import
from graphrec.ingest.step import run_import
from graphrec.progress import log
from graphrec.store.schema import set_state, state
from graphrec.workspace import Workspace


def install_demo(workspace: Workspace) -> DemoShop:
    graph = workspace.graph
    with workspace.writing():
        if not state(graph).get("demo") and graph.read("stats")[0]["items"]:
            raise InputError(
                "This workspace holds a shop's own data, and the demo would mix with it. "
                "Give the demo another --workspace, without NEO4J_URI."
            )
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
        for folder in (workspace.folder / "demo", workspace.models.folder, workspace.photos.folder):
            shutil.rmtree(folder, ignore_errors=True)
        graph.write("remove_demo")
