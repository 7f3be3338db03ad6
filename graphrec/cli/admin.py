"""models, db and doctor."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

from graphrec.backup.summary import Summary
from graphrec.cli.options import Json, Workspace
from graphrec.cli.output import print_json, print_table, remark, say
from graphrec.database import DatabaseStatus
from graphrec.shop import Shop
from graphrec.versions import MODELS_KEPT

commands = Typer()
models = Typer(no_args_is_help=True)
db = Typer(no_args_is_help=True)
commands.add_typer(models, name="models", help="List model versions, and choose the live one.")
commands.add_typer(db, name="db", help="Start, stop or find Neo4j; back up and restore the shop.")


@commands.command()
def doctor(as_json: Json = False, workspace: Workspace = None) -> None:
    """Check Java, the database, the disk, permissions, the model, device, encoders and LLM."""
    with Shop(workspace) as shop:
        findings = shop.doctor()
    if as_json:
        print_json(findings)
    else:
        print_table([("ok" if f.ok else "FAILED", f.part, f.detail) for f in findings])
    raise Exit(0 if all(finding.ok for finding in findings) else 1)


@models.command("list")
def list_models(as_json: Json = False, workspace: Workspace = None) -> None:
    """List the stored versions."""
    versions = Shop(workspace).models()
    if as_json:
        return print_json(versions)
    rows = [
        (
            f"{v.version}{' (live)' if v.live else ''}",
            v.card.trained_at,
            v.card.preset,
            ", ".join(f"{task} {auc:.4f}" for task, auc in v.card.aucs.items()),
            ", ".join(v.card.signals),
        )
        for v in versions
    ]
    return print_table([("version", "trained", "preset", "validation AUC", "signals"), *rows])


@models.command()
def promote(version: int, workspace: Workspace = None) -> None:
    """Make a version live."""
    with Shop(workspace) as shop:
        shop.promote(version)
    say(f"Model {version} is live.")


@models.command()
def rollback(workspace: Workspace = None) -> None:
    """Make live the version that was live before."""
    with Shop(workspace) as shop:
        say(f"Model {shop.rollback()} is live.")


@models.command()
def add(file: Path, workspace: Workspace = None) -> None:
    """Store a model file that was trained elsewhere."""
    version = Shop(workspace).add_model(file)
    say(f"Stored as model {version}. `graphrec models promote {version}` makes it live.")


@models.command()
def prune(
    keep: Annotated[int, Option(help="How many of the newest stay.")] = MODELS_KEPT,
    workspace: Workspace = None,
) -> None:
    """Delete old versions, other than the live one and the one before it."""
    deleted = Shop(workspace).prune_models(keep)
    say(f"Deleted models: {', '.join(map(str, deleted)) or 'none'}.")


@models.command()
def refresh(workspace: Workspace = None) -> None:
    """Score the items that the live model has not seen, from their content."""
    with Shop(workspace) as shop:
        say(f"New items scored: {shop.refresh_model():,}.")


@db.command()
def start(as_json: Json = False, workspace: Workspace = None) -> None:
    """Start Neo4j, fetching it first if need be."""
    with Shop(workspace) as shop:
        (print_json if as_json else _print_status)(shop.db.start())


@db.command()
def stop(workspace: Workspace = None) -> None:
    """Stop Neo4j. The next command that needs it starts it again."""
    say("Neo4j has stopped." if Shop(workspace).db.stop() else "Neo4j was not running.")


@db.command()
def status(as_json: Json = False, workspace: Workspace = None) -> None:
    """Say whether Neo4j runs, and how to connect to it."""
    with Shop(workspace) as shop:
        (print_json if as_json else _print_status)(shop.db.status())


@db.command()
def backup(file: Path, as_json: Json = False, workspace: Workspace = None) -> None:
    """Write the graph, live model, photos, paid answers, keys and settings to one file."""
    with Shop(workspace) as shop:
        summary = shop.db.backup(file)
    if as_json:
        return print_json(summary)
    return _print_summary(f"Saved to {file}", summary)


@db.command()
def restore(
    file: Path,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the shop that the workspace holds.")
    ] = False,
    as_json: Json = False,
    workspace: Workspace = None,
) -> None:
    """Load a backup into this workspace and its database. Stop `graphrec serve` first."""
    with Shop(workspace) as shop:
        summary = shop.db.restore(file, overwrite=overwrite)
    if as_json:
        return print_json(summary)
    return _print_summary(f"Restored the backup of {summary.created_at}", summary)


def _print_summary(heading: str, summary: Summary) -> None:
    remark(summary.notes)
    say(f"{heading}.")
    graph = f"{summary.nodes:,} nodes and {summary.relationships:,} relationships"
    facts = [("Graph", graph), ("Neo4j", summary.database), ("Model", summary.model or "none")]
    print_table(facts, indent="  ")


def _print_status(status: DatabaseStatus) -> None:
    idle = "stopped" if status.managed else "not usable; `graphrec doctor` says why"
    say(f"Neo4j is {'running' if status.running else idle}.")
    facts = {
        "Bolt": status.uri,
        "Browser": status.browser,
        "User": status.username,
        "Password in": status.password_file,
    }
    print_table([fact for fact in facts.items() if fact[1]], indent="  ")
