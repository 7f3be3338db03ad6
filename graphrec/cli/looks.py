"""look."""

from typing import Annotated

from typer import BadParameter, Option, Typer

from graphrec.cli.options import Given, Json, ModelVersion, Sheet, User, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.domain import item_name, price_text
from graphrec.looks.answers import Judgement, LookList
from graphrec.recommend.answers import Filters, Result
from graphrec.shop import Shop

commands = Typer()

_ONE_PIECE = "One piece of each look"
_EVERY_PIECE = "Every added piece"


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> object:
    return Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


@commands.command()
def look(
    user: User = None,
    given: Given = None,
    budget: Annotated[float | None, Option(help="The most that a look may cost in all.")] = None,
    k: Annotated[int, Option("-k", help="How many looks.")] = 5,
    wardrobe: Annotated[
        bool, Option("--wardrobe", help="From what the user owns, with at most one piece to buy.")
    ] = False,
    swap: Annotated[
        str | None, Option(metavar="ITEM", help="Replace this piece, and keep the given ones.")
    ] = None,
    judge: Annotated[
        bool, Option("--judge", help="Score the given items as a look, and name the weakest.")
    ] = False,
    slot: Annotated[str | None, _option(_ONE_PIECE, "Is of this slot, such as outerwear.")] = None,
    category: Annotated[str | None, _option(_ONE_PIECE, "Is of this category.")] = None,
    attribute: Annotated[
        list[str] | None, _option(_ONE_PIECE, "Has this; repeatable.", metavar="KIND:VALUE")
    ] = None,
    audience: Annotated[str | None, _option(_EVERY_PIECE, "Is for women, men or kids.")] = None,
    size: Annotated[
        list[str] | None, _option(_EVERY_PIECE, "Is in stock in one of these; repeatable.")
    ] = None,
    min_price: Annotated[float | None, _option(_EVERY_PIECE, "Costs at least this.")] = None,
    max_price: Annotated[float | None, _option(_EVERY_PIECE, "Costs at most this.")] = None,
    exclude: Annotated[
        list[str] | None, _option(_EVERY_PIECE, "Is not this; repeatable.", metavar="ITEM")
    ] = None,
    only: Annotated[
        list[str] | None, _option(_EVERY_PIECE, "Is one of these; repeatable.", metavar="ITEM")
    ] = None,
    include_owned: Annotated[
        bool, _option(_EVERY_PIECE, "May be one the user bought or disliked.", "--include-owned")
    ] = False,
    sheet: Sheet = None,
    model: ModelVersion = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Compose whole looks around given items or for a user; swap a piece of one, or judge one."""
    filters = Filters(
        slot=slot,
        category=category,
        attributes=attribute or (),
        audience=audience,
        size=size,
        min_price=min_price,
        max_price=max_price,
        exclude=exclude or (),
        only=only or None,
        include_owned=include_owned,
    )
    if wardrobe + judge + (swap is not None) > 1:
        raise BadParameter("choose one of them.", param_hint="--wardrobe, --swap and --judge")
    if judge and (budget is not None or filters != Filters()):
        raise BadParameter("it takes no budget or filters.", param_hint="--judge")
    items = given or []
    answer: LookList | Judgement
    with Shop(workspace) as shop:
        looks = shop.looks
        if judge:
            answer = looks.judge(items, user, model=model)
        elif swap is not None:
            answer = looks.swap(
                [*items, swap], swap, user, filters, budget=budget, k=k, model=model
            )
        else:
            answer = looks.compose(
                user, items, filters, budget=budget, wardrobe=wardrobe, k=k, model=model
            )
        if sheet:
            looks.draw(sheet, answer)
    if as_json:
        print_json(answer)
    elif isinstance(answer, Judgement):
        _print_judgement(answer)
    else:
        print_looks(answer)


def print_looks(answer: LookList) -> None:
    remark(answer.notes)
    for rank, found in enumerate(answer.results, 1):
        owned = {item.id: "owned" for item in found.items if item.id not in found.to_buy}
        price = price_text(found.price, found.currency) if found.to_buy else ""
        facts = (price and f"{price}{' to buy' * bool(owned)}", f"score {found.score:.2f}")
        say(f"{rank:>2}. {len(found.items)} pieces, {', '.join(filter(None, facts))}")
        _print_pieces(found.items, owned, found.reasons)


def _print_judgement(judgement: Judgement) -> None:
    say(f"Score {judgement.score:.2f}. Its pieces beat {judgement.fit:.0%} of the others.")
    _print_pieces(judgement.items, {judgement.weakest: "weakest"}, judgement.reasons)
    for problem in judgement.problems:
        say(problem)
    if not judgement.learned:
        remark(["This is not learned yet: it goes by color, style, season and formality."])


def _print_pieces(items: list[Result], marks: dict[str, str], reasons: list[str]) -> None:
    rows = [
        (
            item.slot,
            item_name(item.title, item.category or ""),
            price_text(item.price, item.currency),
            item.id,
            marks.get(item.id),
        )
        for item in items
    ]
    print_table(rows, indent="    ")
    for reason in reasons:
        say(f"      {reason}")
