"""import, stats and export."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.loaders.subgraph import Subgraph
from graphrec.progress import examples
from graphrec.shop import Shop

if TYPE_CHECKING:
    from graphrec.ingest.report import ImportReport

_ROWS_SHOWN, _CELL_SHOWN = 3, 36

commands = Typer()


@commands.command("import")
def import_files(
    paths: Annotated[list[str], Argument(help="Files, folders, or the URL of a feed.")],
    mapping: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_FILE", help="mango, ifashion, hm-week, hm-two-years or a TOML file."
        ),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would be read; write nothing.")
    ] = False,
    sync: Annotated[
        bool, Option("--sync", help="These files are the whole catalogue: hide what they lack.")
    ] = False,
    skip_bad_rows: Annotated[
        bool, Option("--skip-bad-rows", help="Import the other rows; list these in rejects.csv.")
    ] = False,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Read Shopify, WooCommerce, Google Merchant or IQON3000 files, or any table."""
    with Shop(workspace) as shop:
        report = shop.import_files(
            *paths, mapping=mapping, dry_run=dry_run, sync=sync, skip_bad_rows=skip_bad_rows
        )
    if as_json:
        return print_json(report)
    if dry_run:
        _print_parts(report)
    remark(report.notes)
    _print_guesses(report, shop.workspace.folder)
    counts = [
        f"{count:,} {table}"
        + (f" ({report.changed[table]:,} new or changed)" if table in report.changed else "")
        for table, count in report.read.items()
        if count
        and (table != "products" or report.read["variants"] or count < report.read["items"])
    ]
    say(f"{'Would import' if dry_run else 'Imported'} {', '.join(counts) or 'no rows'}.")
    ids = [row["item_id"] for part in report.parts if part.table == "items" for row in part.sample]
    return remark([f"Item ids look like {examples(ids[:2])}."] if ids and not dry_run else [])


def _print_parts(report: "ImportReport") -> None:
    for part in report.parts:
        say(f"{part.file} ({part.format}): {part.rows:,} rows of {part.table}")
        names = dict.fromkeys(name for row in part.sample[:_ROWS_SHOWN] for name in row)
        columns = [
            [name, *(_short(r.get(name)) for r in part.sample[:_ROWS_SHOWN])] for name in names
        ]
        print_table(columns, indent="  ")


def _short(value: object) -> str:
    text = "" if value is None else " ".join(str(value).split())
    return text if len(text) <= _CELL_SHOWN else f"{text[: _CELL_SHOWN - 1]}…"


def _print_guesses(report: "ImportReport", folder: Path) -> None:
    if not report.guesses:
        return
    groups: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for guess in report.guesses:
        for kind, value in (("slot", guess.slot), ("audience", guess.audience)):
            if value:
                groups[kind, value][_short(guess.category) or "(no category)"] += guess.items
    say("Guessed from the shop's own words:")
    rows = [
        (*group, f"{counts.total():>6,}", examples([name for name, _ in counts.most_common()], 4))
        for group, counts in sorted(
            groups.items(), key=lambda g: (g[0][0] != "slot", -g[1].total())
        )
    ]
    print_table(rows, indent="  ")
    say(f"--json lists them all. To correct a category, add to {folder / 'categories.toml'}")
    say('  "Its name" = { slot = "top", audience = "women" }')
    say("and import again. To correct single items, import a CSV of item_id, slot and audience.")


@commands.command()
def stats(as_json: Json = False, workspace: Workspace = None) -> None:
    """Count what the graph holds."""
    with Shop(workspace) as shop:
        counts = shop.stats()
    if as_json:
        print_json(counts)
    else:
        print_table([(name.replace("_", " "), f"{count:>9,}") for name, count in counts.items()])


@commands.command()
def export(
    file: Annotated[
        str, Argument(help="A folder/ for CSV files, *.graphml, *.json for Bloom, or a snapshot.")
    ],
    format: Annotated[
        str | None,
        Option(help="snapshot, graphml, bloom, csv; partners or shopify for recommendations."),
    ] = None,
    k: Annotated[int, Option("-k", min=1, help="Partners for each item.")] = 5,
    since: Annotated[str | None, Option(metavar="DATE", help="History from this date.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="History before this date.")] = None,
    category: Annotated[list[str] | None, Option(help="Only its items; repeatable.")] = None,
    item: Annotated[list[str] | None, Option(metavar="ID", help="A seed; repeatable.")] = None,
    user: Annotated[list[str] | None, Option(metavar="ID", help="A seed; repeatable.")] = None,
    hops: Annotated[int, Option(min=0, max=100, help="Steps from the seeds.")] = Subgraph.hops,
    workspace: Workspace = None,
) -> None:
    """Write a snapshot, GraphML, the Bloom perspective, CSV files, or each item's partners."""
    part = Subgraph(since, until, category or (), item or (), user or (), hops)
    with Shop(workspace) as shop:
        say(f"Wrote {file} ({shop.export(file, part, format, k=k)}).")
