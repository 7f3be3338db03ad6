"""The workspace's copies of item photos, each named by the digest of its content."""

import hashlib
import io
from pathlib import Path

from PIL import Image, ImageOps

from graphrec.files import write_atomically

MAX_PIXELS = 80_000_000
KEPT_SIDE = 1024  # Larger photos are stored scaled down: no encoder or page needs more.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")


class UnreadablePhotoError(Exception):
    """The bytes are not a photo that can be used; the message says why."""


class PhotoStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def add(self, content: bytes) -> str:
        """Check and keep a photo, and return its digest."""
        digest = hashlib.sha256(content).hexdigest()[:32]
        if not self.path(digest).exists():
            photo = _decode(content)
            if max(photo.size) > KEPT_SIDE:
                photo.thumbnail((KEPT_SIDE, KEPT_SIDE))
                photo.save(smaller := io.BytesIO(), "JPEG", quality=90)
                content = smaller.getvalue()
            write_atomically(self.path(digest), content)
        return digest

    def open(self, digest: str) -> Image.Image:
        """The photo, upright and in RGB."""
        return _decode(self.path(digest).read_bytes())


def _decode(content: bytes) -> Image.Image:
    try:
        photo = Image.open(io.BytesIO(content), formats=FORMATS)
        if photo.width * photo.height > MAX_PIXELS:
            raise UnreadablePhotoError(f"over {MAX_PIXELS:,} pixels")
        upright = ImageOps.exif_transpose(photo)
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        backdrop = Image.new("RGBA", upright.size, "white")
        return Image.alpha_composite(backdrop, upright.convert("RGBA")).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnreadablePhotoError("damaged, or not a photo") from error
