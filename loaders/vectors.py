"""Ready-made vectors: photo_vectors.npz or text_vectors.npz, with `ids` and `vectors`."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from graphrec.errors import InputError
from graphrec.files import replacing

KINDS = ("photo", "text")
MAX_VECTOR_BYTES = 8 * 2**30
_HOW = "Write it with numpy.savez(file, ids=numpy.array(ids, dtype=str), vectors=matrix)."


@dataclass(frozen=True)
class Vectors:
    kind: str
    ids: pd.Index
    matrix: np.ndarray  # [ids, width], float32

    def rows_for(self, ids: pd.Index) -> np.ndarray:
        """Zeros for an item that has no vector."""
        places = self.ids.get_indexer(ids)
        rows = self.matrix[places]
        rows[places < 0] = 0
        return rows


def read_vectors(path: Path) -> Vectors:
    kind = next((kind for kind in KINDS if path.name.endswith(f"{kind}_vectors.npz")), None)
    if kind is None:
        raise InputError(f"{path}: name it photo_vectors.npz or text_vectors.npz.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_VECTOR_BYTES:
                raise InputError(f"{path} holds more than {MAX_VECTOR_BYTES >> 30} GiB.")
        with np.load(path, allow_pickle=False) as arrays, np.errstate(over="ignore"):
            ids, matrix = arrays["ids"], arrays["vectors"].astype(np.float32, copy=False)
    except (ValueError, KeyError, EOFError, MemoryError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read. {_HOW}") from error
    if ids.dtype.kind not in "USiu" or matrix.ndim != 2 or ids.shape != matrix.shape[:1]:
        raise InputError(f"{path} needs one id for each row of vectors. {_HOW}")
    if not matrix.size:
        raise InputError(f"{path} holds no vectors. {_HOW}")
    index = pd.Index(ids.astype(str), dtype=object)
    for bad, cause in (
        (index.duplicated(), "stands twice"),
        (~np.isfinite(matrix).all(axis=1), "has a number that is not finite"),
    ):
        if bad.any():
            raise InputError(f"{path}, row {bad.argmax() + 1}: {index[bad][0]!r} {cause}.")
    return Vectors(kind, index, matrix)


def stored_vectors(folder: Path, kind: str) -> Vectors | None:
    path = folder / f"{kind}_vectors.npz"
    return read_vectors(path) if path.exists() else None


def with_stored(folder: Path, new: Vectors) -> Vectors:
    """The new vectors, and those stored for other items."""
    old = stored_vectors(folder, new.kind)
    if old is None or not (others := ~old.ids.isin(new.ids)).any():
        return new
    if old.matrix.shape[1] != new.matrix.shape[1]:
        raise InputError(
            f"The new {new.kind} vectors have {new.matrix.shape[1]} numbers, and those stored for "
            f"other items {old.matrix.shape[1]}. To start afresh, delete "
            f"{folder / new.kind}_vectors.npz."
        )
    matrix = np.concatenate([old.matrix[others], new.matrix])
    return Vectors(new.kind, old.ids[others].append(new.ids), matrix)


def save_vectors(folder: Path, vectors: Vectors) -> None:
    with replacing(folder / f"{vectors.kind}_vectors.npz") as scratch, scratch.open("wb") as file:
        np.savez(file, ids=vectors.ids.to_numpy(str), vectors=vectors.matrix)
