"""Versioned files of arrays and JSON, in safetensors: opening one runs no code."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from graphrec.errors import InputError
from graphrec.files import replacing

# JSON is stored as arrays of bytes, since the format limits the size of its own header.
_JSON = ".json"


@dataclass(frozen=True)
class TensorFormat:
    kind: str
    version: int

    def save(self, path: Path, entries: dict[str, Any]) -> None:
        """Entries are arrays, or anything that JSON can hold."""
        arrays = {}
        for name, entry in entries.items():
            if isinstance(entry, np.ndarray):
                arrays[name] = np.ascontiguousarray(entry)
            else:
                arrays[name + _JSON] = np.frombuffer(json.dumps(entry).encode(), np.uint8)
        with replacing(path, durable=True) as scratch:
            try:
                save_file(arrays, scratch, metadata={"graphrec": f"{self.kind} {self.version}"})
            except SafetensorError as error:
                if not (code := re.search(r"os error (\d+)", str(error))):
                    raise
                raise OSError(int(code[1]), os.strerror(int(code[1]))) from error

    def load(self, path: Path, only: str | None = None) -> dict[str, Any]:
        try:
            with safe_open(path, "numpy") as file:
                self._check(path, (file.metadata() or {}).get("graphrec", ""))
                names = [n for n in file.offset_keys() if only in (None, n.removesuffix(_JSON))]
                arrays = {name: file.get_tensor(name) for name in names}
            return {
                name.removesuffix(_JSON): json.loads(a.tobytes()) if name.endswith(_JSON) else a
                for name, a in arrays.items()
            }
        except FileNotFoundError:
            raise InputError(f"{path} does not exist.") from None
        except (SafetensorError, OSError, ValueError) as error:
            raise InputError(f"{path} is damaged, or is not a graphrec {self.kind}.") from error

    def _check(self, path: Path, stamp: str) -> None:
        kind, _, version = stamp.partition(" ")
        if kind != self.kind:
            raise InputError(f"{path} is not a graphrec {self.kind}.")
        if int(version) > self.version:
            raise InputError(f"{path} was written by a newer graphrec. Upgrade to open it.")
