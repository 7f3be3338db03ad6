"""recommend, score and explain."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from graphrec.cli.options import (
    Attributes,
    Audience,
    Category,
    Exclude,
    Given,
    Json,
    ModelVersion,
    Sheet,
    Sizes,
    Slot,
    User,
    Workspace,
)
from graphrec.cli.output import print_csv, print_json, print_table, remark, say
from graphrec.domain import item_name, price_text
from graphrec.recommend.answers import COLORS_PER_PRODUCT, Explanation, Filters, Recommendations
from graphrec.shop import Shop

commands = Typer()


class Kind(StrEnum):
    BEST = "best"
    VARIED = "varied"
    SIMILAR = "similar"
    BOUGHT_TOGETHER = "bought-together"
    TRENDING = "trending"
    NEW_IN = "new-in"
    NEXT = "next"


@commands.command()
def recommend(
    user: User = None,
    given: Given = None,
    kind: Annotated[Kind, Option("--list", help="Which list.")] = Kind.BEST,
    clicked: Annotated[
        list[str] | None,
        Option(metavar="ITEM", help="For a visit's next items; repeatable, the newest last."),
    ] = None,
    slot: Slot = None,
    k: Annotated[int, Option("-k", help="How many results.")] = 10,
    category: Category = None,
    audience: Audience = None,
    attributes: Attributes = None,
    sizes: Sizes = None,
    min_price: Annotated[float | None, Option(help="Nothing cheaper.")] = None,
    max_price: Annotated[float | None, Option(help="Nothing dearer.")] = None,
    exclude: Exclude = None,
    only: Annotated[list[str] | None, Option(metavar="ITEM", help="Rank just these.")] = None,
    per_product: Annotated[
        int | None,
        Option(
            help="At most this many colors of a product; 0 for any.",
            show_default=f"{COLORS_PER_PRODUCT}, while other items are left",
        ),
    ] = None,
    include_owned: Annotated[
        bool, Option("--include-owned", help="Keep what the user bought or disliked.")
    ] = False,
    outfits: Annotated[bool, Option("--outfits", help="List whole outfits, not items.")] = False,
    all_users: Annotated[bool, Option("--all-users", help="Print CSV for every user.")] = False,
    sheet: Sheet = None,
    model: ModelVersion = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """List the best items for a user or to go with given items, or make another --list."""
    kind, given = Kind.NEXT if clicked and kind is Kind.BEST else kind, given or []
    _check_subject(kind, given, clicked)
    if all_users and (user is not None or as_json or sheet or kind is not Kind.BEST):
        raise BadParameter(
            "it prints CSV, and takes no --user, --json, --sheet, --list or --clicked.",
            param_hint="--all-users",
        )
    filters = Filters(
        slot=slot,
        category=category,
        audience=audience,
        min_price=min_price,
        max_price=max_price,
        exclude=exclude or (),
        only=only or None,
        include_owned=include_owned,
        outfits=outfits,
        attributes=attributes or (),
        size=sizes,
        per_product=per_product,
    )
    with Shop(workspace) as shop:
        if all_users:
            for part, rows in enumerate(shop.recommend_for_all(given, filters, k=k, model=model)):
                print_csv(rows, header=part == 0)
            return
        make = {
            Kind.BEST: lambda: shop.recommend(user, given, filters, k=k, model=model),
            Kind.VARIED: lambda: shop.lists.varied(user, filters, k=k, model=model),
            Kind.SIMILAR: lambda: shop.lists.similar(given[0], user, filters, k=k, model=model),
            Kind.BOUGHT_TOGETHER: lambda: shop.lists.bought_together(
                given[0], user, filters, k=k, model=model
            ),
            Kind.TRENDING: lambda: shop.lists.trending(user, filters, k=k, model=model),
            Kind.NEW_IN: lambda: shop.lists.new_in(user, filters, k=k, model=model),
            Kind.NEXT: lambda: shop.lists.next_items(
                clicked or (), user, filters, k=k, model=model
            ),
        }
        answer = make[kind]()
        if sheet:
            shop.lists.draw(sheet, answer, clicked or given, model=model)
    (print_json if as_json else print_recommendations)(answer)


def _check_subject(kind: Kind, given: list[str], clicked: list[str] | None) -> None:
    if bool(clicked) != (kind is Kind.NEXT):
        raise BadParameter("it goes with --list next, which needs it.", param_hint="--clicked")
    if kind in (Kind.SIMILAR, Kind.BOUGHT_TOGETHER):
        if len(given) != 1:
            raise BadParameter(f"--list {kind} needs exactly one item.", param_hint="--with")
    elif given and kind is not Kind.BEST:
        raise BadParameter(f"--list {kind} takes no given item.", param_hint="--with")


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
        stored_as = user and shop.user_id(user)
    (print_json if as_json else _print_explanation)(explanation)
    if show_cypher and not as_json:
        values = {"user": stored_as, "context": explanation.given, "candidates": [explanation.id]}
        say(f"\n:param {{{', '.join(f'{name}: {json.dumps(v)}' for name, v in values.items())}}}")
        for reason in explanation.reasons:
            if reason.cypher:
                say(f"\n{reason.cypher.rstrip()};")


def print_recommendations(answer: Recommendations) -> None:
    remark(answer.notes)
    if not answer.results and not answer.notes:
        remark(["No item passes the filters."])
    for rank, result in enumerate(answer.results, 1):
        price = price_text(result.price, result.currency)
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
