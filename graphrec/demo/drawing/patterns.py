"""Lengths of cloth, as images whose pixel values are inks."""

import math
from functools import cache

from PIL import Image, ImageDraw

from graphrec.demo.drawing.sketch import Ink


@cache
def cloth(pattern: str, size: tuple[int, int], upright: bool) -> Image.Image:
    """The pattern repeated over `size`. Upright stripes are a shirt's narrow ones."""
    tile = _tile(pattern, upright)
    image = Image.new("L", size)
    for x in range(0, size[0], tile.width):
        for y in range(0, size[1], tile.height):
            image.paste(tile, (x, y))
    return image


def _tile(pattern: str, upright: bool) -> Image.Image:
    side = {"striped": 16 if upright else 28, "checked": 54, "dotted": 44, "floral": 96}[pattern]
    tile = Image.new("L", (side, side), Ink.PLAIN)
    draw = ImageDraw.Draw(tile)
    if pattern == "striped":
        draw.rectangle((0, 0, 3, side) if upright else (0, 0, side, 8), Ink.MOTIF)
    elif pattern == "checked":
        draw.rectangle((0, 0, 19, side), Ink.SHADE)
        draw.rectangle((0, 0, side, 19), Ink.SHADE)
        draw.rectangle((0, 0, 19, 19), Ink.SEAM)
        draw.line((36, 0, 36, side), Ink.HALF_MOTIF, 3)
        draw.line((0, 36, side, 36), Ink.HALF_MOTIF, 3)
    elif pattern == "dotted":
        draw.circle((11, 11), 5, Ink.MOTIF)
        draw.circle((33, 33), 5, Ink.MOTIF)
    else:
        _flower(draw, 24, 24, 8, turn=0.3)
        _flower(draw, 70, 68, 7, turn=2.4)
        draw.circle((74, 20), 3, Ink.HALF_MOTIF)
        draw.circle((22, 74), 3, Ink.HALF_MOTIF)
    return tile


def _flower(draw: ImageDraw.ImageDraw, x: int, y: int, radius: float, turn: float) -> None:
    def towards(angle: float, distance: float) -> tuple[float, float]:
        return x + distance * math.cos(angle), y + distance * math.sin(angle)

    for leaf in (turn + 0.6, turn + 3.1):
        tip = towards(leaf, 24)
        draw.polygon([(x, y), towards(leaf - 0.4, 15), tip, towards(leaf + 0.4, 15)], Ink.LEAF)
    for petal in range(5):
        draw.circle(towards(turn + petal * math.tau / 5, radius), radius * 0.65, Ink.MOTIF)
    draw.circle((x, y), radius * 0.45, Ink.BRASS)
