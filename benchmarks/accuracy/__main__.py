"""The accuracy table of docs/accuracy.md: python -m benchmarks.accuracy DATA_FOLDER

graphrec runs through its command line and Neo4j, as a user would run it. Finished rows are kept
in the work folder, so an interrupted run goes on where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.accuracy.tasks import DATA_SETS, DataSet, Measure
from graphrec import Shop

# Each system's arguments to `graphrec train`.
OURS = {
    "default": (),
    "no-ranker": ("--set", "ranker=false"),
    "no-graph": ("--no-graph",),
    "scorer": ("--no-graph", "--set", "ranker=false"),
    **{preset: ("--preset", preset) for preset in ("llm-pai-bpr", "grcn", "mf", "vbpr")},
}
PEERS = ("implicit-als", "implicit-bpr", "pyg-lightgcn")


def graphrec(workspace: Path, *arguments: object) -> tuple[Any, float]:
    """The command's JSON, and its peak memory in GB."""
    command = [sys.executable, "-m", "graphrec", *arguments, "--json", "--workspace", workspace]
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    printed = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"graphrec {arguments[0]} failed")
    return json.loads(printed), usage.ru_maxrss / 2**20


def train(system: str, workspace: Path) -> dict[str, Any]:
    started = time.monotonic()
    if system in OURS:
        trained, memory = graphrec(workspace, "train", *OURS[system])
        row = {"version": trained["version"], "gigabytes": memory, "card": trained["card"]}
    else:
        from benchmarks.accuracy.peers import save_peer

        with Shop(workspace) as shop:
            save_peer(system, shop.hetero_data(features=False), workspace / "peer")
            row = {"version": shop.add_model(workspace / "peer")}
    return row | {"minutes": (time.monotonic() - started) / 60}


def measure(data_set: DataSet, workspace: Path, files: Path, version: int) -> dict[str, Any]:
    @cache
    def tasks(arguments: tuple[str, ...]) -> list[dict[str, Any]]:
        filled = (argument.format(files=files) for argument in arguments)
        return graphrec(workspace, "evaluate", *filled, "--model", version)[0]["tasks"]

    def figures(wanted: Measure) -> dict[str, Any]:
        task = next(task for task in tasks(wanted.arguments) if wanted.task in task["name"])
        part = next((part for part in task["parts"] if part["name"] == wanted.part), task)
        return part["figures"][wanted.metric]

    return {wanted.label: figures(wanted) for wanted in data_set.measures}


def run(name: str, systems: list[str], data: Path, work: Path) -> dict[str, Any]:
    data_set, workspace = DATA_SETS[name], work / name
    saved = {system: work / f"{name}.{system}.json" for system in systems}
    if missing := [system for system in systems if not saved[system].exists()]:
        files = data_set.files(data, work / f"{name}-files")
        try:
            mapping = ("--mapping", data_set.mapping) if data_set.mapping else ()
            graphrec(workspace, "import", files, *mapping)
            for system in missing:
                row = train(system, workspace)
                row["figures"] = measure(data_set, workspace, files, row["version"])
                saved[system].write_text(json.dumps(row))
        finally:
            Shop(workspace).db.stop()
    return {system: json.loads(path.read_text()) for system, path in saved.items()}


def print_table(name: str, rows: dict[str, Any]) -> None:
    def cells(row: dict[str, Any], system: str) -> str:
        figures = (by_system[system] for by_system in row["figures"].values())
        return " | ".join(f"{f['value']:.4f} ({f['low']:.3f}–{f['high']:.3f})" for f in figures)

    first = next(iter(rows.values()))
    print(f"\n| {name} | {' | '.join(first['figures'])} | minutes | GB |")
    print("| --- " * (len(first["figures"]) + 3) + "|")
    for system, row in rows.items():
        memory = f"{row['gigabytes']:.1f}" if "gigabytes" in row else ""
        print(f"| {system} | {cells(row, 'model')} | {row['minutes']:.1f} | {memory} |")
    print(f"| popularity | {cells(first, 'popularity')} | | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds iqon3000, mango, ifashion and hm")
    parser.add_argument("--sets", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    parser.add_argument(
        "--systems", nargs="+", choices=[*OURS, *PEERS], default=["default", *PEERS]
    )
    parser.add_argument("--work", type=Path, default=Path("build/accuracy"))
    given = parser.parse_args()
    for name in given.sets:
        # The peers need users, and Mango has none.
        systems = [s for s in given.systems if s in OURS or name != "mango"]
        print_table(name, run(name, systems, given.data, given.work.resolve()))


main()
