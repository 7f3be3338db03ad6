"""An evaluation as one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from graphrec.evaluate.cases import Case
from graphrec.evaluate.report import Evaluation, Task
from graphrec.files import write_atomically
from graphrec.model.card import Card


@dataclass(frozen=True)
class Chart:
    title: str
    ticks: Sequence[object]
    lines: Mapping[str, Sequence[float]]


def write_page(
    path: Path, evaluation: Evaluation, card: Card, cases: Mapping[str, list[Case]]
) -> None:
    epochs = range(1, max(map(len, card.curves.values()), default=0) + 1)
    charts = [
        Chart("Validation AUC by epoch", epochs, card.curves),
        *map(_mrr_chart, evaluation.tasks),
    ]
    template = jinja2.Template(
        Path(__file__).with_suffix(".html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    drawn = [chart for chart in charts if len(chart.ticks) > 1]
    page = template.render(evaluation=evaluation, card=card, cases=cases, charts=drawn)
    write_atomically(path, page.encode())


def _mrr_chart(task: Task) -> Chart:
    sizes = {
        m.removeprefix("mrr of "): f for m, f in task.figures.items() if m.startswith("mrr of")
    }
    lines = {
        s: [figures[s].value for figures in sizes.values()]
        for s in ("model", "popularity", "random")
    }
    return Chart(f"MRR among N: {task.name}", list(sizes), lines)
