"""serve."""

from typing import Annotated

from typer import Option, Typer

from graphrec.cli.options import Workspace
from graphrec.shop import Shop

commands = Typer()


@commands.command()
def serve(
    host: Annotated[
        str | None, Option(show_default="127.0.0.1", help="0.0.0.0 lets other machines in.")
    ] = None,
    port: Annotated[int | None, Option(show_default="8000", help="0 takes a free one.")] = None,
    workers: Annotated[
        int | None, Option(show_default="1", help="Processes; at most one for each core.")
    ] = None,
    storefront: Annotated[
        bool, Option("--shop", help="Add the shop that anyone can register in.")
    ] = False,
    workspace: Workspace = None,
) -> None:
    """Serve the HTTP API and the studio."""
    from graphrec.api.options import load_options
    from graphrec.api.server import run

    shop = Shop(workspace)
    flags = {"host": host, "port": port, "workers": workers, "shop": storefront or None}
    run(shop, load_options(shop.workspace.folder, flags))
