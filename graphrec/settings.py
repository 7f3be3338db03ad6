"""A workspace's settings: `graphrec.toml`, overridden by the environment."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from graphrec.enrich.llm.settings import LlmSettings
from graphrec.errors import InputError
from graphrec.options import Group, override, read_toml

FILE_NAME = "graphrec.toml"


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
    tables = read_toml(path) if path.exists() else {}
    llm = tables.pop("llm", {})
    if not isinstance(llm, dict):
        raise InputError(f"{path}: llm must be a table, [llm].")
    return (
        _filled(Settings(), tables, str(path), "GRAPHREC_"),
        _filled(LlmSettings(), llm, f"{path}, [llm]", "GRAPHREC_LLM_"),
    )


def _filled(group: Group, from_file: dict[str, object], origin: str, prefix: str) -> Group:
    from_environment = {
        name: value
        for name in vars(group)
        if (value := os.environ.get(("" if name.startswith("neo4j_") else prefix) + name.upper()))
    }
    return override(override(group, from_file, origin), from_environment, "environment")
