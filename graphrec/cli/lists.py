"""recommend, score and explain."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from graphrec.cli.options import Given, Json, ModelVersion, Slot, User, Workspace
from graphrec.cli.output import print_csv, print_json, print_table, remark, say
from graphrec.domain import item_name
from graphrec.recommend.answers import Explanation, Filters, Recommendations
from graphrec.shop import Shop

commands = Typer()


@commands.command()
def recommend(
    user: User = None,
    given: Given = None,
    slot: Slot = None,
    k: Annotated[int, Option("-k", help="How many results.")] = 10,
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    audience: Annotated[str | None, Option(help="Only women, men or kids.")] = None,
    min_price: Annotated[float | None, Option(help="Nothing cheaper.")] = None,
    max_price: Annotated[float | None, Option(help="Nothing dearer.")] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="ITEM", help="Leave out; repeatable.")
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="ITEM", help="Rank just these.")] = None,
    include_owned: Annotated[
        bool, Option("--include-owned", help="Keep what the user bought or disliked.")
    ] = False,
    outfits: Annotated[bool, Option("--outfits", help="List whole outfits, not items.")] = False,
    all_users: Annotated[bool, Option("--all-users", help="Print CSV for every user.")] = False,
    model: ModelVersion = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """List the best items for a user, to go with given items, or both."""
    if all_users and (user is not None or as_json):
        raise BadParameter(
            "it prints CSV, and takes no --user or --json.", param_hint="--all-users"
        )
    filters = Filters(
        slot,
        category,
        audience,
        min_price,
        max_price,
        exclude or (),
        only or None,
        include_owned,
        outfits,
    )
    with Shop(workspace) as shop:
        if all_users:
            for part, rows in enumerate(
                shop.recommend_for_all(given or (), filters, k=k, model=model)
            ):
                print_csv(rows, header=part == 0)
        else:
            answer = shop.recommend(user, given or (), filters, k=k, model=model)
            (print_json if as_json else print_recommendations)(answer)


@commands.command()
def score(
    file: Annotated[Path, Argument(help="CSV with user_id, context (ids joined by |), candidate.")],
    model: ModelVersion = None,
    workspace: Workspace = None,
) -> None:
    """Print every row of a file back with its score."""
    with Shop(workspace) as shop:
        print_csv(shop.score(file, model=model))


@commands.command()
def explain(
    item: Annotated[str, Argument(help="The item to explain.")],
    user: User = None,
    given: Given = None,
    show_cypher: Annotated[
        bool, Option("--show-cypher", help="Print each reason's query, for Neo4j Browser.")
    ] = False,
    model: ModelVersion = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Say why an item suits a user or given items, and split its score into terms."""
    with Shop(workspace) as shop:
        explanation = shop.explain(item, user, given or (), model=model)
    (print_json if as_json else _print_explanation)(explanation)
    if show_cypher and not as_json:
        values = {"user": user, "context": given or [], "candidates": [item]}
        say(f"\n:param {{{', '.join(f'{name}: {json.dumps(v)}' for name, v in values.items())}}}")
        for reason in explanation.reasons:
            if reason.cypher:
                say(f"\n{reason.cypher.rstrip()};")


def print_recommendations(answer: Recommendations) -> None:
    remark(answer.notes)
    if not answer.results:
        remark(["No item passes the filters."])
    for rank, result in enumerate(answer.results, 1):
        price = (
            f"{result.price:,.2f} {result.currency or ''}".strip()
            if result.price is not None
            else None
        )
        facts = ", ".join(
            filter(None, (result.id, result.slot, price, f"score {result.score:.2f}"))
        )
        name = item_name(result.title, result.category or result.slot.title())
        say(f"{rank:>2}. {name} ({facts})")
        for reason in result.reasons:
            say(f"      {reason}")


def _print_explanation(explanation: Explanation) -> None:
    say(f"{explanation.title or explanation.id}: score {explanation.score:.3f}")
    terms = explanation.terms.items()
    print_table([(name.replace("_", ", "), f"{term:+.3f}") for name, term in terms], indent="  ")
    for reason in explanation.reasons:
        say(f"\n{reason.text}")
        if reason.path:
            steps = (f"-[{step}]-" if n % 2 else f"({step})" for n, step in enumerate(reason.path))
            say(f"  {''.join(steps)}")
