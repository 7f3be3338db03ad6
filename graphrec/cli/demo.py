"""demo."""

import shlex
from typing import Annotated

from typer import Option, Typer

from graphrec.cli.lists import print_recommendations
from graphrec.cli.looks import print_looks
from graphrec.cli.options import Workspace
from graphrec.cli.output import say
from graphrec.cli.serve import serve
from graphrec.shop import Shop

commands = Typer()


@commands.command()
def demo(
    remove: Annotated[
        bool, Option("--remove", help="Empty a workspace that holds the demo.")
    ] = False,
    then_serve: Annotated[
        bool, Option("--serve", help="Then serve its shop, studio and API.")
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
        say(f"\nLooks around the {top}")
        print_looks(shop.looks.compose(given=[made.top], k=2))
        say(f"\nFor {made.shopper}, who likes {made.shopper_taste}")
        print_recommendations(shop.recommend(made.shopper, k=3))
    if then_serve:
        return serve(storefront=True, workspace=workspace)
    place = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    say("\nAsk for more, open the shop, find the graph, or stop Neo4j, which runs until then:")
    say(f"  graphrec recommend --user {made.shopper} --with {made.top} --slot outerwear{place}")
    say(f"  graphrec look --user {made.shopper} --budget 250 --sheet looks.png{place}")
    say(f"  graphrec serve --shop{place}")
    say(f"  graphrec db status{place}")
    return say(f"  graphrec db stop{place}")
