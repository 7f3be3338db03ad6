"""keys."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, Typer

from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.shop import Shop

commands = Typer()
keys = Typer(no_args_is_help=True)
commands.add_typer(keys, name="keys", help="Make, list and revoke keys for the HTTP API.")

KeyId = Annotated[str, Argument(metavar="ID", help="As `graphrec keys list` shows it.")]


@keys.command()
def create(
    name: Annotated[str, Argument(help="What the key is for.")],
    scope: Annotated[
        list[str], Option(help="storefront, read, write, admin or metrics; repeatable.")
    ],
    origin: Annotated[
        list[str] | None,
        Option(help="A site whose pages may use this storefront key; repeatable."),
    ] = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Make a key, and print its secret this once."""
    with Shop(workspace) as shop:
        key, secret = shop.keys.create(name, scope, origin or ())
        shop.journal.note("admin", "command line", f"Made the API key {key.id} ({key.name})")
    if as_json:
        return print_json(asdict(key) | {"secret": secret})
    remark([f"Made the key {key.id}. Copy its secret now: only a hash is stored."])
    if key.public and not key.origins:
        remark(["No other site's pages can use it, since no --origin was given."])
    return say(secret)


@keys.command("list")
def list_keys(as_json: Json = False, workspace: Workspace = None) -> None:
    """List the keys, without their secrets."""
    with Shop(workspace) as shop:
        found = shop.keys.all()
    if as_json:
        return print_json(found)
    rows = [
        (
            key.id,
            key.name,
            " ".join(key.scopes),
            " ".join(key.origins),
            key.created_at.date(),
            key.revoked_at and key.revoked_at.date(),
        )
        for key in found
    ]
    return print_table([("id", "name", "scopes", "origins", "made", "revoked"), *rows])


@keys.command()
def revoke(id: KeyId, workspace: Workspace = None) -> None:
    """Stop a key, and its user tokens, from working."""
    with Shop(workspace) as shop:
        shop.keys.revoke(id)
        shop.journal.note("admin", "command line", f"Revoked the API key {id}")
    say(f"The key {id} is revoked.")


@keys.command("signing-secret")
def signing_secret(id: KeyId, workspace: Workspace = None) -> None:
    """Print the secret with which your backend signs user tokens for a storefront key."""
    with Shop(workspace) as shop:
        say(shop.keys.signing_secret(id))
