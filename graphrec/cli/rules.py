"""rules list, add and remove."""

from typing import Annotated

from typer import Argument, Option, Typer

from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.progress import examples
from graphrec.shop import Shop

commands = Typer()
rules = Typer(no_args_is_help=True, help="Pin, boost, bury or hide items, or keep them apart.")
commands.add_typer(rules, name="rules")


@rules.command("list")
def list_rules(as_json: Json = False, workspace: Workspace = None) -> None:
    """Print every rule, the oldest first."""
    with Shop(workspace) as shop:
        found = shop.rules.all()
    if as_json:
        print_json(found)
    elif found:
        rows = [(r.id, r.kind, r.weight, examples(r.items), r.note) for r in found]
        print_table([("id", "kind", "weight", "items", "note"), *rows])
    else:
        remark(["There are no rules. Add one with `graphrec rules add`."])


@rules.command()
def add(
    kind: Annotated[str, Argument(help="pin, boost, bury, hide or never-together.")],
    items: Annotated[list[str], Argument(metavar="ITEM...", help="The items that it is about.")],
    weight: Annotated[
        float | None,
        Option(help="What a boost adds to a score (1), or a bury takes from it (100)."),
    ] = None,
    note: Annotated[str, Option(help="Why, for your colleagues.")] = "",
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Add a rule, and print its id. It applies from the next list on."""
    with Shop(workspace) as shop:
        rule = shop.rules.add(kind, items, weight=weight, note=note)
    if as_json:
        print_json(rule)
    else:
        say(rule.id)


@rules.command()
def remove(
    id: Annotated[str, Argument(help="The rule's id, from `rules list`.")],
    workspace: Workspace = None,
) -> None:
    """Remove a rule."""
    with Shop(workspace) as shop:
        shop.rules.remove(id)
    remark([f"Removed the rule {id}."])
