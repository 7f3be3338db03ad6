"""train and evaluate."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from graphrec.cli.options import Json, ModelVersion, Slot, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.model.config import PRESETS
from graphrec.shop import Shop

if TYPE_CHECKING:
    from graphrec.evaluate.report import Task

commands = Typer()


@commands.command()
def train(
    preset: Annotated[str, Option(help=f"{', '.join(PRESETS)}.")] = "default",
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; repeatable.")
    ] = None,
    device: Annotated[str | None, Option(help="auto, cpu, cuda or cuda:N.")] = None,
    snapshot: Annotated[
        Path | None, Option(metavar="FILE", help="Train from this file, with no database.")
    ] = None,
    no_graph: Annotated[bool, Option("--no-graph", help="Leave the graph branch out.")] = False,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Fit a model, validate it, store it as a version and make it live."""
    if any("=" not in change for change in changes or ()):
        raise BadParameter("write it as key=value, such as epochs=10.", param_hint="--set")
    settings = dict(change.split("=", 1) for change in changes or ())
    with Shop(workspace) as shop:
        trained = shop.train(
            preset=preset, settings=settings, device=device, snapshot=snapshot, graph=not no_graph
        )
    if as_json:
        return print_json(trained)
    card = trained.card
    remark(card.notes)
    say(f"Model {trained.version} is live: {trained.path}")
    parts = " and ".join(f"{name} ({epochs} epochs)" for name, epochs in card.epochs.items())
    say(f"Signals: {', '.join(card.signals)}. Parts: {parts}, on {card.device}.")
    return _print_validation(card.validation)


@commands.command()
def evaluate(
    questions: Annotated[
        list[Path] | None,
        Argument(help="Files of questions with fixed candidates. Without: the rows marked test."),
    ] = None,
    k: Annotated[
        list[int] | None, Option("-k", show_default="10, 20", help="List length; repeatable.")
    ] = None,
    slot: Slot = None,
    model: ModelVersion = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Measure a model beside popularity, with 95% intervals."""
    with Shop(workspace) as shop:
        evaluation = shop.evaluate(*questions or (), k=k or (10, 20), slot=slot, model=model)
    if as_json:
        return print_json(evaluation)
    remark(evaluation.notes)
    say(f"Model {evaluation.model}")
    _print_validation(evaluation.validation)
    for task in evaluation.tasks:
        _print_task(task)
    return None


def _print_validation(validation: dict[str, dict[str, float]]) -> None:
    for task, figures in validation.items():
        if "auc" not in figures:
            continue
        say(
            f"Validation, {task.replace('_', ' ')}: AUC {figures['auc']:.4f} "
            f"(popularity {figures['popularity_auc']:.4f}) on {figures['rows']:,} rows"
        )


def _print_task(task: "Task") -> None:
    say(f"\n{task.name} ({task.rows:,} rows)")
    rows = [
        [metric, *(f"{f.value:.4f} [{f.low:.4f}, {f.high:.4f}]" for f in systems.values())]
        for metric, systems in task.figures.items()
    ]
    print_table([["", *next(iter(task.figures.values()))], *rows], indent="  ")
    for part in task.parts:
        _print_task(replace(part, name=f"{task.name}: {part.name}"))
