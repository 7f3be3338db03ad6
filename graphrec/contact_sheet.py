"""Results drawn as rows of photos, to be judged by eye."""

import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from graphrec.domain import item_name, price_text
from graphrec.errors import InputError
from graphrec.files import write_atomically
from graphrec.photos import PhotoStore, UnreadablePhotoError
from graphrec.recommend.answers import Result

MAX_TILES = 600

_PHOTO = (180, 240)
_GAP, _LINE, _TEXT_SIZE = 12, 16, 12
_TILE = (_PHOTO[0] + _GAP, _PHOTO[1] + 2 * _LINE + 2 * _GAP)
_PAPER, _BLANK, _INK, _FAINT = "white", "#ebebeb", "#1a1a1a", "#5f5f5f"
# Pillow's own font has only Latin letters without accents, so the system's come first.
_FONTS = ("NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "DejaVuSans.ttf", "arial.ttf")

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def draw_sheet(path: str | Path, rows: Sequence[Sequence[Result]], photos: PhotoStore) -> None:
    """Write a PNG with a row of captioned tiles for each row of results."""
    path, columns = Path(path), max(map(len, rows), default=0)
    if path.suffix.lower() != ".png":
        raise InputError(f"A sheet is a PNG file. Name it {path.stem or 'sheet'}.png.")
    if columns * len(rows) > MAX_TILES:
        raise InputError(f"A sheet holds at most {MAX_TILES} photos. Ask for fewer results.")
    size = (_GAP + max(1, columns) * _TILE[0], _GAP + max(1, len(rows)) * _TILE[1])
    sheet, font = Image.new("RGB", size, _PAPER), _font()
    for y, row in enumerate(rows):
        for x, result in enumerate(row):
            sheet.paste(_tile(result, photos, font), (_GAP + x * _TILE[0], _GAP + y * _TILE[1]))
    if not columns:
        ImageDraw.Draw(sheet).text((_GAP, _GAP), "Nothing to show", _FAINT, font)
    sheet.save(content := io.BytesIO(), "PNG")
    write_atomically(path, content.getvalue())


def _tile(result: Result, photos: PhotoStore, font: Font) -> Image.Image:
    tile = Image.new("RGB", _TILE, _PAPER)
    pen, slot = ImageDraw.Draw(tile), result.slot.replace("_", " ")
    if photo := _photo(result, photos):
        tile.paste(ImageOps.pad(photo, _PHOTO, color=_PAPER))
    else:
        pen.rectangle((0, 0, *_PHOTO), _BLANK)
        centre = (_PHOTO[0] / 2, _PHOTO[1] / 2)
        pen.text(centre, f"{slot}\nno photo", _FAINT, font, anchor="mm", align="center")
    price = price_text(result.price, result.currency)
    name = item_name(result.title, result.category or slot)
    for n, (text, ink) in enumerate(((name, _INK), (f"{price} {result.id}", _FAINT))):
        pen.text((0, _PHOTO[1] + _GAP / 2 + n * _LINE), _fitted(text, font), ink, font)
    return tile


def _photo(result: Result, photos: PhotoStore) -> Image.Image | None:
    with suppress(OSError, UnreadablePhotoError):
        return photos.open(result.photo) if result.photo else None
    return None


def _fitted(text: str, font: Font) -> str:
    """One line, cut to the width of a photo."""
    line = " ".join(text.split())[: _PHOTO[0] // 2]
    while font.getlength(line) > _PHOTO[0]:
        line = line[:-4] + "..."
    return line


def _font() -> Font:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, _TEXT_SIZE)
    return ImageFont.load_default(_TEXT_SIZE)
