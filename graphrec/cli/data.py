"""import, stats and export."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.loaders.subgraph import Subgraph
from graphrec.shop import Shop

commands = Typer()


@commands.command("import")
def import_files(
    paths: Annotated[list[Path], Argument(help="Files or folders.")],
    mapping: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_FILE", help="mango, ifashion, hm-week, hm-two-years or a TOML file."
        ),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the files; write nothing.")] = False,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Add or update items, sizes, outfits and interactions."""
    with Shop(workspace) as shop:
        report = shop.import_files(*paths, mapping=mapping, dry_run=dry_run)
    if as_json:
        return print_json(report)
    remark(report.notes)
    counts = [
        f"{count:,} {table}"
        + (f" ({report.changed[table]:,} new or changed)" if table in report.changed else "")
        for table, count in report.read.items()
        if count
    ]
    return say(f"{'Would import' if dry_run else 'Imported'} {', '.join(counts) or 'no rows'}.")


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
    file: Annotated[Path, Argument(help="*.graphml, *.json for Bloom, or else a snapshot.")],
    format: Annotated[str | None, Option(help="snapshot, graphml or bloom.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="History from this date.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="History before this date.")] = None,
    category: Annotated[list[str] | None, Option(help="Only its items; repeatable.")] = None,
    item: Annotated[list[str] | None, Option(metavar="ID", help="A seed; repeatable.")] = None,
    user: Annotated[list[str] | None, Option(metavar="ID", help="A seed; repeatable.")] = None,
    hops: Annotated[int, Option(min=0, max=100, help="Steps from the seeds.")] = Subgraph.hops,
    workspace: Workspace = None,
) -> None:
    """Write a snapshot to train from, GraphML, or the Bloom perspective."""
    part = Subgraph(since, until, category or (), item or (), user or (), hops)
    with Shop(workspace) as shop:
        say(f"Wrote {file} ({shop.export(file, part, format)}).")
