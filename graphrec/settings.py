"""A workspace's settings: `graphrec.toml`, overridden by the environment."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from graphrec.enrich.llm.settings import LlmSettings
from graphrec.errors import InputError
from graphrec.options import Group, override, read_toml

FILE_NAME = "graphrec.toml"
_TABLES = ("llm", "serve")


@dataclass(frozen=True)
class Settings:
    neo4j_uri: str = ""  # Empty: graphrec runs a server of its own.
    neo4j_username: str = "neo4j"
    neo4j_password: str = field(default="", repr=False)
    neo4j_database: str = ""  # Empty: the user's home database.
    server_heap: str = "2g"  # The most Java heap that the managed server takes.
    maven_mirror: str = ""  # Where to fetch Neo4j from, if not from Maven Central.
    cache: str = ""  # For Neo4j's jars and frozen features. Empty: the user's cache folder.
    photo_encoder: str = "timm/resnet18.a1_in1k"
    text_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    text_pooling: str = "mean"
    # For a Japanese catalogue, unless text_encoder is set.
    japanese_text_encoder: str = "tohoku-nlp/bert-base-japanese"
    device: str = "auto"
    trusted_networks: str = ""  # Private addresses that photos may come from: "10.0.0.0/8, ::1".
    customer_key: str = field(default="", repr=False)  # Empty: the workspace's customer.key.

    def __post_init__(self) -> None:
        if self.text_pooling not in ("mean", "cls"):
            raise InputError(f"text_pooling must be mean or cls, not {self.text_pooling!r}.")

    @property
    def cache_folder(self) -> Path:
        import platformdirs

        return Path(self.cache or platformdirs.user_cache_dir("graphrec")).expanduser().resolve()


def load_settings(folder: Path) -> tuple[Settings, LlmSettings]:
    path = folder / FILE_NAME
    own = {name: value for name, value in _read(path).items() if name not in _TABLES}
    settings = _filled(Settings(), own, str(path), "GRAPHREC_")
    return settings, load_table(folder, "llm", LlmSettings())


def load_table(folder: Path, name: str, defaults: Group) -> Group:
    """The table [NAME], overridden by the environment's GRAPHREC_NAME_ variables."""
    path = folder / FILE_NAME
    table = _read(path).get(name, {})
    if not isinstance(table, dict):
        raise InputError(f"{path}: {name} must be a table, [{name}].")
    return _filled(defaults, table, f"{path}, [{name}]", f"GRAPHREC_{name.upper()}_")


def _read(path: Path) -> dict[str, object]:
    return read_toml(path) if path.exists() else {}


def _filled(group: Group, from_file: dict[str, object], origin: str, prefix: str) -> Group:
    from_environment = {
        name: value
        for name in vars(group)
        if (value := os.environ.get(("" if name.startswith("neo4j_") else prefix) + name.upper()))
    }
    return override(override(group, from_file, origin), from_environment, "environment")
