"""The workspace's copies of item photos, each named by the digest of its content."""

import hashlib
import io
import time
import warnings
from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageOps

from graphrec.cache import Cache
from graphrec.files import write_atomically

MAX_PIXELS = 50_000_000
KEPT_SIDE = 1024  # Larger photos are stored scaled down: no encoder or page needs more.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")


class UnreadablePhotoError(Exception):
    """The bytes are not a photo that can be used; the message says why."""


class PhotoStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._origins = Cache(folder / "origins.sqlite")

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def add(self, content: bytes) -> str:
        """Check and keep a photo, and return the digest of what was kept."""
        original = _digest(content)
        if self.path(original).exists():
            return original
        if self._origins.path.exists() and (known := self.recall([original])):
            return known[original][0]
        photo = _decode(content)
        if scaled := max(photo.size) > KEPT_SIDE:
            photo.thumbnail((KEPT_SIDE, KEPT_SIDE))
            photo.save(smaller := io.BytesIO(), "JPEG", quality=90)
            content = smaller.getvalue()
        write_atomically(self.path(digest := _digest(content)), content)
        if scaled:
            self.remember(original, digest)
        return digest

    def remember(self, origin: str, digest: str) -> None:
        """Note which photo came of a URL, or of a larger original's digest."""
        self._origins.put({origin: f"{digest} {time.time()}".encode()})

    def recall(self, origins: Iterable[str]) -> dict[str, tuple[str, float]]:
        """The digest of each origin whose photo is still here, and when it was noted."""
        notes = {key: note.decode().split() for key, note in self._origins.get(origins).items()}
        return {key: (x, float(at)) for key, (x, at) in notes.items() if self.path(x).exists()}

    def open(self, digest: str) -> Image.Image:
        """The photo, upright and in RGB."""
        return _decode(self.path(digest).read_bytes())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _decode(content: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            photo = Image.open(io.BytesIO(content), formats=FORMATS)
        if photo.width * photo.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        photo.draft(None, (KEPT_SIDE + 1, KEPT_SIDE + 1))  # A large JPEG is decoded small.
        if photo.mode.startswith("I;16"):  # Converting would clip it to white.
            photo = photo.point(lambda level: level / 256)  # type: ignore[assignment]
        upright = ImageOps.exif_transpose(photo)
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        backdrop = Image.new("RGBA", upright.size, "white")
        return Image.alpha_composite(backdrop, upright.convert("RGBA")).convert("RGB")
    except Image.DecompressionBombError as error:
        raise UnreadablePhotoError(f"over {MAX_PIXELS:,} pixels") from error
    except (OSError, ValueError, SyntaxError, TypeError, EOFError) as error:
        raise UnreadablePhotoError("damaged, or not a photo") from error
