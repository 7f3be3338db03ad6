"""enrich."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer, confirm

from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.errors import GraphrecError
from graphrec.shop import Shop

if TYPE_CHECKING:
    from graphrec.enrich.llm.outcome import Estimate
    from graphrec.enrich.paid import Spending
    from graphrec.enrich.step import CheckReport, EnrichReport

commands = Typer()


@commands.command()
def enrich(
    offline: Annotated[bool, Option("--offline", help="Call no LLM, even if one is set.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Pay for LLM calls without asking.")] = False,
    max_calls: Annotated[int | None, Option(min=0, help="Make at most so many calls.")] = None,
    pair_per_call: Annotated[
        bool, Option("--pair-per-call", help="Rate every pair in a call of its own, as published.")
    ] = False,
    check: Annotated[
        bool, Option("--check", help="Judge the extractors by the catalogue's labels instead.")
    ] = False,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Find attributes, how alike their values are, and families of values."""

    def approve(estimate: "Estimate") -> bool:
        capped = max_calls is not None and max_calls < estimate.calls
        cap = f" This run stops after {max_calls:,} in all." if capped else ""
        remark([f"Next: {estimate}.{cap}"])
        return yes or (sys.stdin.isatty() and confirm("Go ahead?", err=True))

    with Shop(workspace) as shop:
        if not offline and not shop.workspace.llm_settings.configured:
            remark(["No LLM is named (GRAPHREC_LLM_MODEL), so this runs offline."])
        if check:
            checked = shop.check_attributes(offline=offline, approve=approve, max_calls=max_calls)
            (print_json if as_json else _print_check)(checked)
            _report_spending(checked.llm)
        else:
            report = shop.enrich(
                offline=offline, approve=approve, max_calls=max_calls, pair_per_call=pair_per_call
            )
            (print_json if as_json else _print_report)(report)
            _report_spending(report.llm)


def _print_report(report: "EnrichReport") -> None:
    sources = ", ".join(f"{count:,} {source}" for source, count in report.attributes.items())
    say(f"Attributes: {sources or 'none'}.")
    say(f"{report.values:,} values in {report.families:,} families.")
    say(f"{report.similarities:,} similarity edges.")


def _print_check(report: "CheckReport") -> None:
    rows = [
        {"extractor": extractor} | row
        for extractor, kinds in report.extractors.items()
        for row in kinds
    ]
    if rows:
        figures = [
            [f"{v:.3f}" if isinstance(v, float) else v for v in row.values()] for row in rows
        ]
        print_table([[name.replace("_", " ") for name in rows[0]], *figures])
    else:
        say("The catalogue has no labels, such as a color column, to judge by.")
    if report.similarity:
        say(report.similarity)


def _report_spending(spent: "Spending | None") -> None:
    if spent is None:
        return
    tokens = f"{spent.input_tokens:,} input and {spent.output_tokens:,} output tokens"
    remark([f"LLM calls made: {spent.calls:,}" + (f", with {tokens}." if spent.calls else ".")])
    remark(
        f"Left open, to be asked again: {count:,} ({cause})."
        for cause, count in spent.failures.items()
    )
    if spent.stopped:
        raise GraphrecError(spent.stopped)
