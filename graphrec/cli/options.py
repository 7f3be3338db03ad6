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
