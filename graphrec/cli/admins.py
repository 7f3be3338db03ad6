"""admins: who may enter the studio."""

import sys
from itertools import count
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, prompt

from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.errors import InputError
from graphrec.shop import Shop

if TYPE_CHECKING:
    from graphrec.access.accounts import Account

commands = Typer()
admins = Typer(no_args_is_help=True)
commands.add_typer(admins, name="admins", help="Add, list and remove the studio's administrators.")

Email = Annotated[str, Argument(help="The e-mail address to log in with.")]
_WHO = "command line"


@admins.command()
def add(
    email: Email,
    name: Annotated[str, Option(help="The name that pages show.")] = "",
    workspace: Workspace = None,
) -> None:
    """Add an administrator. The password is asked for, or read from standard input."""
    chosen = _ask_password()
    with Shop(workspace) as shop:
        account = shop.accounts.add_admin(email, chosen, name)
        shop.journal.note("admin", _WHO, f"Added the administrator {account.email}")
    say(f"{account.email} is an administrator. `graphrec serve` opens the studio at /studio.")


@admins.command("list")
def list_admins(as_json: Json = False, workspace: Workspace = None) -> None:
    """List the administrators."""
    accounts: list[Account] = []
    with Shop(workspace) as shop:
        for number in count(1):
            accounts += (page := shop.accounts.page(number, role="admin")).entries
            if number >= page.last:
                break
    if as_json:
        return print_json(accounts)
    if not accounts:
        return remark(["There is no administrator. `graphrec admins add EMAIL` adds one."])
    rows = [
        (a.email, a.name, f"{a.last_login:%F %R}" if a.last_login else "never", _standing(a))
        for a in accounts
    ]
    return print_table([("address", "name", "last login (UTC)", ""), *rows])


@admins.command()
def remove(email: Email, workspace: Workspace = None) -> None:
    """Erase an administrator's account."""
    with Shop(workspace) as shop:
        if not (account := shop.accounts.by_email(email)).admin:
            raise InputError(f"{account.email} is a shopper. Remove shoppers in the studio.")
        shop.accounts.remove(account.user)
        shop.journal.note("admin", _WHO, f"Removed the administrator {account.email}")
    say(f"Removed {account.email}.")


@admins.command()
def password(email: Email, workspace: Workspace = None) -> None:
    """Give any account a new password, and end its logins."""
    with Shop(workspace) as shop:
        account = shop.accounts.by_email(email)
        shop.accounts.set_password(account.user, _ask_password())
        shop.journal.note("admin", _WHO, f"Set the password of {account.signature}")
    say(f"{account.email} has a new password.")


def _ask_password() -> str:
    """Never an argument, which the process list and the shell's history would show."""
    if sys.stdin.isatty():
        return prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.readline().rstrip("\r\n")


def _standing(account: "Account") -> str:
    return "disabled" if account.disabled else ""
