"""A workspace's settings: `graphrec.toml`, overridden by the environment."""

import dataclasses
import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from graphrec.errors import InputError
from graphrec.options import override, read_toml

FILE_NAME = "graphrec.toml"


@dataclass(frozen=True)
class Settings:
    neo4j_uri: str = ""  # Empty: graphrec runs a server of its own.
    neo4j_username: str = "neo4j"
    neo4j_password: str = field(default="", repr=False)
    neo4j_database: str = ""  # Empty: the user's home database.
    cache: str = platformdirs.user_cache_dir("graphrec")  # Neo4j's jars and frozen features.
    photo_encoder: str = "timm/resnet18.a1_in1k"
    text_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    text_pooling: str = "mean"
    device: str = "auto"

    def __post_init__(self) -> None:
        if self.text_pooling not in ("mean", "cls"):
            raise InputError(f"text_pooling must be mean or cls, not {self.text_pooling!r}.")


def load_settings(folder: Path) -> Settings:
    path = folder / FILE_NAME
    from_file = read_toml(path) if path.exists() else {}
    from_environment = {
        setting.name: value
        for setting in dataclasses.fields(Settings)
        if (value := os.environ.get(_variable(setting.name)))
    }
    return override(override(Settings(), from_file, str(path)), from_environment, "environment")


def _variable(setting: str) -> str:
    return setting.upper() if setting.startswith("neo4j_") else f"GRAPHREC_{setting.upper()}"
