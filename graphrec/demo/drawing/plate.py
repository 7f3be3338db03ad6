"""Turns a sketch into pictures: drawn once in inks, then printed in each colour."""

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from graphrec.demo.drawing.patterns import cloth
from graphrec.demo.drawing.sketch import Ink, Shape, Sketch

SIZE = (192, 256)
BACKDROP = (243, 242, 240)
_SUPERSAMPLING = 3  # Pillow draws shapes with hard edges.
_LARGE = (SIZE[0] * _SUPERSAMPLING, SIZE[1] * _SUPERSAMPLING)
_FRAME = (164, 220)
_MAX_ZOOM = 1.25
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)

Rgb = tuple[int, ...]


class Plate:
    def __init__(self, sketch: Sketch, pattern: str, upright: bool) -> None:
        inks = _draw(sketch.shapes)
        if pattern != "solid":
            patterned = inks.point([255 * (ink == Ink.CLOTH) for ink in range(256)], "1")
            inks.paste(cloth(pattern, _LARGE, upright), mask=patterned)
        self._shadows = _shadows(inks)
        self._inks = inks

    def print(self, color: str) -> Image.Image:
        palette = _palette(ImageColor.getrgb(color))
        self._inks.putpalette([channel for ink in Ink for channel in palette[ink]])
        picture = self._inks.convert("RGB").reduce(_SUPERSAMPLING)
        picture.paste(_BLACK, mask=self._shadows)
        return picture


def _draw(shapes: list[Shape]) -> Image.Image:
    """The shapes, centred and as large as the frame allows."""
    xs, ys = zip(*(point for shape in shapes for point in shape.points), strict=True)
    fit = min(_FRAME[0] / (max(xs) - min(xs)), _FRAME[1] / (max(ys) - min(ys)), _MAX_ZOOM)
    zoom = fit * _SUPERSAMPLING
    left = (_LARGE[0] - zoom * (max(xs) + min(xs))) / 2
    top = (_LARGE[1] - zoom * (max(ys) + min(ys))) / 2
    image = Image.new("L", _LARGE, Ink.BACKDROP)
    draw = ImageDraw.Draw(image)
    for shape in shapes:
        points = [(left + zoom * x, top + zoom * y) for x, y in shape.points]
        if shape.width is None:
            draw.polygon(points, shape.ink)
            draw.line([*points, points[0]], Ink.SEAM, 2)
        else:
            width = max(2, round(shape.width * zoom))
            draw.line(points, shape.ink, width, joint="curve")
    return image


def _shadows(inks: Image.Image) -> Image.Image:
    """How much to darken each pixel: a soft shadow below the item, and a rounding of its edges."""
    outline = inks.point([0] + [255] * 255).reduce(_SUPERSAMPLING)
    soft = outline.filter(ImageFilter.GaussianBlur(4))
    cast = ImageChops.subtract(ImageChops.offset(soft, 1, 3), outline, scale=6)
    rounding = ImageChops.subtract(outline, ImageChops.offset(soft, -2, -1), scale=6)
    return ImageChops.add(cast, rounding)


def _palette(color: Rgb) -> dict[Ink, Rgb]:
    red, green, blue = color
    lightness = 0.3 * red + 0.59 * green + 0.11 * blue
    motif = (44, 58, 98) if lightness > 215 else (250, 247, 240)
    # On the darkest cloth, only a lighter seam can be seen.
    seam = _mix(color, _WHITE, 0.2) if lightness < 60 else _mix(color, _BLACK, 0.32)
    return {
        Ink.BACKDROP: BACKDROP,
        Ink.CLOTH: color,
        Ink.PLAIN: color,
        Ink.SHADE: _mix(color, _BLACK, 0.16),
        Ink.SEAM: seam,
        Ink.MOTIF: motif,
        Ink.HALF_MOTIF: _mix(color, motif, 0.45),
        Ink.LEAF: _mix(color, (86, 134, 92), 0.75),
        Ink.BRASS: (209, 170, 88),
        Ink.RUBBER: (247, 244, 236),
        Ink.LEATHER: (62, 46, 38),
        Ink.CORK: (205, 172, 128),
    }


def _mix(color: Rgb, other: Rgb, share: float) -> Rgb:
    return tuple(round(a + (b - a) * share) for a, b in zip(color, other, strict=True))
