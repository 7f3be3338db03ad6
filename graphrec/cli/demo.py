"""demo."""

import shlex
from typing import Annotated

from typer import Option, Typer

from graphrec.cli.lists import print_recommendations
from graphrec.cli.options import Workspace
from graphrec.cli.output import say
from graphrec.recommend.answers import Filters
from graphrec.shop import Shop

commands = Typer()


@commands.command()
def demo(
    remove: Annotated[
        bool, Option("--remove", help="Empty a workspace that holds the demo.")
    ] = False,
    workspace: Workspace = None,
) -> None:
    """Generate a small shop, train on it, and print explained recommendations."""
    with Shop(workspace) as shop:
        if remove:
            shop.remove_demo()
            return say("The demo is removed, and the workspace is empty.")
        made = shop.demo()
        top = shop.explain(made.top).title
        say("\nThis shop is generated: its garments, looks and shoppers are made up.")
        for slot, heading in (("bottom", "Bottoms"), ("shoes", "Shoes")):
            say(f"\n{heading} that go with the {top}")
            print_recommendations(shop.recommend(None, [made.top], Filters(slot), k=3))
        say(f"\nFor {made.shopper}, who likes {made.shopper_taste}")
        print_recommendations(shop.recommend(made.shopper, k=3))
    place = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    say("\nAsk for more, find the graph in Neo4j Browser, or stop Neo4j, which runs until then:")
    say(f"  graphrec recommend --user {made.shopper} --with {made.top} --slot outerwear{place}")
    say(f"  graphrec db status{place}")
    return say(f"  graphrec db stop{place}")
