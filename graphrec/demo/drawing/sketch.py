"""Shapes in no particular colour or size.

A path is text: points `x,y` with spaces between, where `~x,y` bends the line between its two
neighbours as a quadratic control point. x is measured from the centre line, y runs down.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

Point = tuple[float, float]
_CURVE_STEPS = 8


class Ink(IntEnum):
    BACKDROP = 0
    CLOTH = 1  # The item's colour, with its pattern.
    PLAIN = 2  # The item's colour, without.
    SHADE = 3
    SEAM = 4
    MOTIF = 5
    HALF_MOTIF = 6
    LEAF = 7
    BRASS = 8
    RUBBER = 9
    LEATHER = 10
    CORK = 11


@dataclass(frozen=True)
class Shape:
    points: list[Point]
    ink: Ink
    width: float | None = None  # Of a line. A shape without one is filled and outlined.


class Sketch:
    """Shapes from back to front."""

    def __init__(self) -> None:
        self.shapes: list[Shape] = []

    def widen(self, factor: float) -> None:
        self.shapes = [
            replace(shape, points=[(x * factor, y) for x, y in shape.points])
            for shape in self.shapes
        ]

    def piece(self, path: str, ink: Ink = Ink.CLOTH) -> None:
        self.shapes.append(Shape(_trace(path), ink))

    def pair(self, path: str, ink: Ink = Ink.CLOTH) -> None:
        """A piece and its mirror image."""
        points = _trace(path)
        self.shapes += Shape(_mirror(points), ink), Shape(points, ink)

    def whole(self, half: str, ink: Ink = Ink.CLOTH) -> None:
        """One symmetric piece, from its right half."""
        points = _trace(half)
        self.shapes.append(Shape(points + _mirror(points)[::-1], ink))

    def line(self, path: str, ink: Ink = Ink.SEAM, width: float = 0.7) -> None:
        self.shapes.append(Shape(_trace(path), ink, width))

    def lines(self, path: str, ink: Ink = Ink.SEAM, width: float = 0.7) -> None:
        """A line and its mirror image."""
        points = _trace(path)
        self.shapes += Shape(_mirror(points), ink, width), Shape(points, ink, width)

    def button(self, x: float, y: float, r: float = 1.8, ink: Ink = Ink.RUBBER) -> None:
        left, right, top, foot = x - r, x + r, y - r, y + r
        self.piece(
            f"{x},{top} ~{right},{top} {right},{y} ~{right},{foot} {x},{foot} "
            f"~{left},{foot} {left},{y} ~{left},{top} {x},{top}",
            ink,
        )


def _trace(path: str) -> list[Point]:
    points: list[Point] = []
    control = None
    for word in path.split():
        x, y = map(float, word.lstrip("~").split(","))
        if word.startswith("~"):
            control = x, y
        elif control:
            points += _curve(points[-1], control, (x, y))
            control = None
        else:
            points.append((x, y))
    return points


def _curve(start: Point, control: Point, end: Point) -> list[Point]:
    def at(t: float, axis: int) -> float:
        return (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * control[axis] + t**2 * end[axis]

    steps = (step / _CURVE_STEPS for step in range(1, _CURVE_STEPS + 1))
    return [(at(t, 0), at(t, 1)) for t in steps]


def _mirror(points: list[Point]) -> list[Point]:
    return [(-x, y) for x, y in points]
