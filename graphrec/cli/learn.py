"""train and evaluate."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option, Typer

from graphrec.cli.options import Json, ModelVersion, Slot, Workspace
from graphrec.cli.output import print_csv, print_json, print_table, remark, say
from graphrec.model.config import PRESETS
from graphrec.shop import Shop

if TYPE_CHECKING:
    from graphrec.evaluate.report import Task

commands = Typer()

_SHOWN = ("model", "popularity", "gain")  # JSON and the report have more baselines.


Preset = Annotated[str, Option(help=f"{', '.join(PRESETS)}.")]
Device = Annotated[str | None, Option(help="auto, cpu, cuda or cuda:N.")]
Snapshot = Annotated[Path | None, Option(metavar="FILE", help="Train from it, with no database.")]


@commands.command()
def train(
    preset: Preset = "default",
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; repeatable.")
    ] = None,
    device: Device = None,
    snapshot: Snapshot = None,
    no_graph: Annotated[bool, Option("--no-graph", help="Leave the graph branch out.")] = False,
    fresh: Annotated[
        bool, Option("--fresh", help="Start from nothing, even after only a few new rows.")
    ] = False,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Fit a model, store it as a version, and make it live unless it is clearly worse."""
    settings = _settings(changes or [])
    with Shop(workspace) as shop:
        trained = shop.train(
            preset=preset,
            settings=settings,
            device=device,
            snapshot=snapshot,
            graph=not no_graph,
            fresh=fresh,
        )
    if os.environ.get("RANK", "0") != "0":  # Under torchrun, one process reports.
        return None
    if as_json:
        return print_json(trained)
    card = trained.card
    remark(card.notes)
    say(f"Model {trained.version} is {'live' if trained.live else 'stored'}: {trained.path}")
    if gain := card.comparison:
        interval = f"{gain['value']:+.4f} ({gain['low']:+.4f} to {gain['high']:+.4f})"
        say(f"AUC against {gain['rival']}, on {gain['rows']:,} held-back rows: {interval}")
    if not trained.live:
        say(f"The live model still serves. `graphrec models promote {trained.version}` overrides.")
    parts = " and ".join(f"{name} ({epochs} epochs)" for name, epochs in card.epochs.items())
    say(f"Signals: {', '.join(card.signals)}. Parts: {parts}, on {card.device}.")
    return _print_validation(card.validation)


@commands.command()
def sweep(
    trials: Annotated[
        list[str],
        Argument(help='Settings to try, such as "mu=0.1,0.3 factors=32". Commas give a grid.'),
    ],
    preset: Preset = "default",
    seeds: Annotated[int, Option(min=1, help="Train each so many times.")] = 1,
    device: Device = None,
    snapshot: Snapshot = None,
    workspace: Workspace = None,
) -> None:
    """Try settings and seeds, and print their validation figures as CSV. No model is stored."""
    grids = [
        {key: values.split(",") for key, values in _settings(trial.split()).items()}
        for trial in trials
    ]
    with Shop(workspace) as shop:
        results = shop.sweep(grids, preset=preset, seeds=seeds, device=device, snapshot=snapshot)
        for number, rows in enumerate(results):
            print_csv(rows, header=number == 0)
            sys.stdout.flush()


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
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page with curves and pictures.")
    ] = None,
    model: ModelVersion = None,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Measure a model beside popularity, with 95% intervals."""
    with Shop(workspace) as shop:
        evaluation = shop.evaluate(
            *questions or (), k=k or (10, 20), slot=slot, model=model, report=report
        )
    if as_json:
        return print_json(evaluation)
    remark(evaluation.notes)
    say(f"Model {evaluation.model}")
    _print_validation(evaluation.validation)
    for task in evaluation.tasks:
        _print_task(task)
    return None


def _settings(changes: list[str]) -> dict[str, str]:
    if any("=" not in change for change in changes):
        raise BadParameter("write a setting as key=value, such as epochs=10.")
    return dict(change.split("=", 1) for change in changes)


def _print_validation(validation: dict[str, dict[str, float]]) -> None:
    for task, figures in validation.items():
        parts = []
        if "auc" in figures:
            parts.append(f"AUC {figures['auc']:.4f} (popularity {figures['popularity_auc']:.4f})")
        if "ranker_auc_gain" in figures:
            parts.append(f"{figures['ranker_auc_gain']:+.4f} AUC from the ranker")
        say(f"Validation, {task.replace('_', ' ')}: {', '.join(parts)}")


def _print_task(task: "Task") -> None:
    say(f"\n{task.name} ({task.rows:,} rows)")
    rows = [
        [
            metric,
            *(f"{f.value:.4f} [{f.low:.4f}, {f.high:.4f}]" for f in map(systems.get, _SHOWN) if f),
        ]
        for metric, systems in task.figures.items()
    ]
    print_table([["", *_SHOWN], *rows], indent="  ")
    for part in task.parts:
        _print_task(replace(part, name=f"{task.name}: {part.name}"))
