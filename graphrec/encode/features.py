"""Vectors for photos and texts. Only content that the cache lacks reaches a network."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphrec.cache import Cache
from graphrec.errors import ModelError
from graphrec.photos import PhotoStore
from graphrec.progress import bar

NO_ENCODER = "none"
_BATCH = 64
_SAVED_TOGETHER = 256  # At most this much work is lost to Ctrl-C.

Encode = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class Encoders:
    """Each method gives one float32 row per input, and zeros for an empty input."""

    photos: PhotoStore
    cache_folder: Path
    photo_encoder: str
    text_encoder: str
    text_pooling: str = "mean"
    device: str = "auto"
    ready_made: Path | None = None  # The folder of the vectors that were imported for items.

    def photo_vectors(self, digests: Sequence[str]) -> np.ndarray:
        if self.photo_encoder == NO_ENCODER or not any(digests):
            return np.zeros((len(digests), 0), np.float32)
        revision, identity = identify(self.photo_encoder)

        def load() -> Encode:
            from graphrec.encode.networks import PhotoNetwork

            network = PhotoNetwork(self.photo_encoder, revision, self.device)
            return lambda batch: network([self.photos.open(digest) for digest in batch])

        return self.cached("Encoding photos", f"photo stages {identity}", digests, load)

    def text_vectors(self, texts: Sequence[str]) -> np.ndarray:
        if self.text_encoder == NO_ENCODER or not any(texts):
            return np.zeros((len(texts), 0), np.float32)
        revision, identity = identify(self.text_encoder)

        def load() -> Encode:
            from graphrec.encode.networks import TextNetwork

            return TextNetwork(self.text_encoder, revision, self.device, self.text_pooling)

        return self.cached("Encoding texts", f"text {self.text_pooling} {identity}", texts, load)

    def cached(
        self, label: str, method: str, inputs: Sequence[str], load: Callable[[], Encode]
    ) -> np.ndarray:
        """The vectors that `method` names. `load` is called only if some are not cached."""
        cache = Cache(self.cache_folder / f"{_digest(method)}.sqlite")
        keys = {content: _digest(content) for content in inputs if content}
        vectors = cache.get(keys.values())
        # Texts of like length share a batch, which saves the work of padding.
        missing = sorted((c for c in keys if keys[c] not in vectors), key=lambda c: (len(c), c))
        if missing:
            encode = load()
            with bar(label, len(missing), "items") as progress:
                for start in range(0, len(missing), _SAVED_TOGETHER):
                    part = missing[start : start + _SAVED_TOGETHER]
                    batches = (part[n : n + _BATCH] for n in range(0, len(part), _BATCH))
                    rows = np.concatenate([encode(batch) for batch in batches], dtype=np.float32)
                    fresh = {keys[c]: row.tobytes() for c, row in zip(part, rows, strict=True)}
                    cache.put(fresh)
                    vectors |= fresh
                    progress.update(len(part))
        zeros = bytes(len(next(iter(vectors.values()), b"")))
        packed = bytearray().join(vectors[keys[c]] if c else zeros for c in inputs)
        return np.frombuffer(packed, np.float32).reshape(len(inputs), len(zeros) // 4)


def identify(encoder: str) -> tuple[str | None, str]:
    """The hub revision to load, and a text that changes whenever the weights do."""
    folder = Path(encoder)
    if folder.is_dir():
        files = sorted((path.name, path.stat()) for path in folder.iterdir() if path.is_file())
        return None, repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in files])

    import huggingface_hub as hub

    try:
        # The revision first downloaded stays in use, so a rerun needs no network.
        config = hub.try_to_load_from_cache(encoder, "config.json")
        if not isinstance(config, str):
            config = hub.hf_hub_download(encoder, "config.json")
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The encoder {encoder} is neither a folder nor a model that can be downloaded now. "
            "Check the name and the network, or set photo_encoder or text_encoder to a folder "
            f"or to {NO_ENCODER!r}."
        ) from error
    revision = Path(config).parent.name
    return revision, f"{encoder}@{revision}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
