"""The command that the studio starts for each of its jobs."""

from typer import Typer

from graphrec.cli.options import Workspace
from graphrec.shop import Shop

commands = Typer()


@commands.command(hidden=True)
def job(id: str, workspace: Workspace = None) -> None:
    """Carry out a job that the studio has prepared."""
    from graphrec.curate.runner import run_job

    with Shop(workspace) as shop:
        run_job(shop, shop.studio.jobs.folder(id))
