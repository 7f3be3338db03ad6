"""What is the same for everyone: styles, scripts and thumbnails."""

import io
import re
from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse
from PIL import ImageOps
from starlette.staticfiles import StaticFiles
from xxhash import xxh32_hexdigest

from graphrec.files import write_atomically
from graphrec.photos import PhotoStore, UnreadablePhotoError
from graphrec.web.visitors import TheShop

WIDTHS = (160, 400, 800)

# A photo of nearly the pages' shape is cropped to it; any other is shown whole.
_SHAPE, _MOST_CROPPED = 3 / 4, 0.12
_STATIC = Path(__file__).parent / "static"
_DIGEST = re.compile(r"[0-9a-f]{32}")
_FOREVER = "public, max-age=31536000, immutable"
_files = StaticFiles(directory=_STATIC)

router = APIRouter()


@cache
def static_url(name: str) -> str:
    """An address that changes with the file, so that browsers may keep it."""
    return f"/static/{name}?v={xxh32_hexdigest((_STATIC / name).read_bytes())}"


def thumbnail_url(digest: str, width: int = 400) -> str:
    return f"/photos/{digest}/{width}.webp"


@router.get("/static/{name:path}")
async def static(request: Request, name: str) -> Response:
    response = await _files.get_response(name, request.scope)
    response.headers["Cache-Control"] = _FOREVER if "v" in request.query_params else "max-age=600"
    return response


@router.get("/photos/{digest}/{width}.webp")
def thumbnail(shop: TheShop, digest: str, width: int) -> Response:
    photos = shop.workspace.photos
    if width in WIDTHS and _DIGEST.fullmatch(digest) and photos.path(digest).exists():
        path = shop.workspace.folder / "thumbnails" / digest[:2] / f"{digest}-{width}.webp"
        try:
            if not path.exists():
                write_atomically(path, _scaled(photos, digest, width))
        except UnreadablePhotoError as error:
            raise HTTPException(404, "This photo cannot be read.") from error
        return FileResponse(path, media_type="image/webp", headers={"Cache-Control": _FOREVER})
    raise HTTPException(404, "There is no such photo.")


def _scaled(photos: PhotoStore, digest: str, width: int) -> bytes:
    photo = photos.open(digest)
    if abs(photo.width / photo.height / _SHAPE - 1) < _MOST_CROPPED:
        height = min(photo.height, round(photo.width / _SHAPE))
        photo = ImageOps.fit(photo, (round(height * _SHAPE), height))
    photo.thumbnail((width, 2 * width))
    photo.save(content := io.BytesIO(), "WEBP", quality=82)
    return content.getvalue()
