"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Workspace = Annotated[
    Path | None,
    Option(
        "--workspace",
        metavar="DIR",
        envvar="GRAPHREC_WORKSPACE",
        show_default="./.graphrec",
        help="The folder with the shop's settings, database and models.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
ModelVersion = Annotated[
    int | None, Option("--model", metavar="VERSION", help="Use this model, not the live one.")
]
User = Annotated[str | None, Option("--user", metavar="ID", help="For this user.")]
Given = Annotated[
    list[str] | None, Option("--with", metavar="ITEM", help="To go with this item; repeatable.")
]
Slot = Annotated[
    str | None,
    Option(help="Only top, bottom, one_piece, outerwear, shoes, bag, accessory or other."),
]
Category = Annotated[str | None, Option(help="Only this category.")]
Audience = Annotated[str | None, Option(help="Only women, men or kids.")]
Attributes = Annotated[
    list[str] | None,
    Option(
        "--attribute",
        metavar="KIND:VALUE",
        help="Only with this value or family, such as color:blues; repeatable.",
    ),
]
Sizes = Annotated[
    list[str] | None,
    Option("--size", metavar="SIZE", help="Only what is in stock in this size; repeatable."),
]
Exclude = Annotated[list[str] | None, Option(metavar="ITEM", help="Leave out; repeatable.")]
Sheet = Annotated[
    Path | None, Option("--sheet", metavar="FILE.png", help="Draw the answer as photos, too.")
]
