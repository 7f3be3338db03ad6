"""graphrec.toml in a backup. What describes a machine or its server stays with the machine."""

import io

import tomlkit

from graphrec.backup.archive import Reader, Writer
from graphrec.files import PRIVATE, write_atomically
from graphrec.settings import FILE_NAME
from graphrec.workspace import Workspace

_OF_THE_MACHINE = (
    *("neo4j_uri", "neo4j_username", "neo4j_password", "neo4j_database"),
    *("server_heap", "maven_mirror", "cache", "device"),
)
# They come from one side only, so that no key is sent to another's address.
_ENDPOINTS = {"url", "key", "similarity_url", "similarity_key"}


def save_settings(workspace: Workspace, writer: Writer) -> None:
    settings = _of_the_shop(_present(workspace))
    writer.add(FILE_NAME, io.BytesIO(tomlkit.dumps(settings).encode()))


def load_settings(workspace: Workspace, reader: Reader, overwrite: bool) -> None:
    """The workspace's own settings outrank the backup's, unless it is to be overwritten."""
    with reader.open(FILE_NAME) as member:
        settings = _of_the_shop(tomlkit.parse(member.read()))
    for key, value in _present(workspace).unwrap().items():
        if key in _OF_THE_MACHINE or not overwrite:
            if isinstance(value, dict) and key in settings:
                if key == "llm" and value.keys() & _ENDPOINTS:
                    for name in _ENDPOINTS:
                        settings[key].pop(name, None)
                settings[key].update(value)
            else:
                settings[key] = value
    write_atomically(workspace.folder / FILE_NAME, tomlkit.dumps(settings).encode(), PRIVATE)


def _present(workspace: Workspace) -> tomlkit.TOMLDocument:
    path = workspace.folder / FILE_NAME
    return tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")


def _of_the_shop(settings: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    for key in _OF_THE_MACHINE:
        settings.pop(key, None)
    return settings
