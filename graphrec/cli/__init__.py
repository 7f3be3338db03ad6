"""The command line: arguments in, `Shop` called, results printed."""

import logging
import os
import pkgutil
import sys
import warnings
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from graphrec.cli.output import printable
from graphrec.errors import GraphrecError
from graphrec.progress import log

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in pkgutil.iter_modules(__path__, f"{__name__}."):
    if commands := getattr(import_module(module.name), "commands", None):
        app.add_typer(commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"graphrec {version('graphrec')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A self-hosted fashion recommender: what goes with what, for whom, and why."""


def main() -> None:
    # With huge pages, torch spends half as long on a large graph's temporary tensors.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    warnings.filterwarnings("ignore", ".*torch.jit")  # PyG's own use of it; nothing a user can fix.
    try:
        app(prog_name="graphrec")
    except (GraphrecError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
