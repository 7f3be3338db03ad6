"""users export, erase and join."""

from typing import Annotated

from typer import Argument, Option, Typer, confirm

from graphrec.cli.options import Workspace
from graphrec.cli.output import print_json, printable, say
from graphrec.shop import Shop

commands = Typer()
users = Typer(no_args_is_help=True)
commands.add_typer(users, name="users", help="Export, erase or join users.")

UserId = Annotated[str, Argument(help="An id, or an e-mail address.")]


@users.command()
def export(user: UserId, workspace: Workspace = None) -> None:
    """Print all that is stored of a user, as JSON."""
    with Shop(workspace) as shop:
        print_json(shop.users.export(user))


@users.command()
def erase(
    user: UserId,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    workspace: Workspace = None,
) -> None:
    """Remove all that is stored of a user. Importing old files does not bring it back."""
    if not yes:
        confirm(f"Erase {printable(user)} for good?", abort=True, err=True)
    with Shop(workspace) as shop:
        gone = shop.users.erase(user)
    say(f"Erased events: {gone.events:,}, outfits: {gone.outfits:,}, records: {gone.records:,}.")


@users.command()
def join(visitor: UserId, customer: UserId, workspace: Workspace = None) -> None:
    """Give a visitor's history to a customer."""
    with Shop(workspace) as shop:
        say(f"Events moved: {shop.users.join(visitor, customer):,}.")
