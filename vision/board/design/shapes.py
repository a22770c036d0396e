"""What a design is made of. Places are x + y * 1j, in millimetres from the top left."""

import cmath
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

Rgb = tuple[int, int, int]
Points = tuple[complex, ...]
WHITE: Rgb = (255, 255, 255)
CURVE_STEPS = 32  # straight pieces in a curve; too short to see in print


@dataclass(frozen=True)
class Shape:
    """An area if it has a `fill`, and otherwise an open line. Lines have round ends and corners."""

    points: Points
    ink: Rgb | None = None
    width: float = 0
    fill: Rgb | None = None


def placed(shapes: Iterable[Shape], at: complex, scale: complex = 1) -> list[Shape]:
    """The shapes with their origin moved to `at`. A complex `scale` turns them too."""
    return [
        replace(shape, points=tuple(at + point * scale for point in shape.points), width=shape.width * abs(scale))
        for shape in shapes
    ]


def path(text: str) -> Points:
    """Read an SVG path of one piece, with the commands M, L, Q and C, and points written as x,y."""
    points: list[complex] = []
    for command, rest in re.findall(r"([MLQC])([^MLQC]*)", text):
        given = [complex(*map(float, pair.split(","))) for pair in rest.split()]
        points += given if command in "ML" else curve(points[-1], *given)[1:]
    return tuple(points)


def curve(*controls: complex) -> Points:
    """A Bézier curve."""
    degree = len(controls) - 1
    return tuple(
        sum(math.comb(degree, k) * t**k * (1 - t) ** (degree - k) * control for k, control in enumerate(controls))
        for t in (step / CURVE_STEPS for step in range(CURVE_STEPS + 1))
    )


def star(centre: complex, radius: float, points: int = 5, waist: float = 0.45, turn: float = 0) -> Points:
    return tuple(
        centre - 1j * cmath.rect(radius * (waist if index % 2 else 1), turn + index * math.pi / points)
        for index in range(2 * points)
    )


def box(corner: complex, opposite: complex) -> Points:
    return corner, complex(opposite.real, corner.imag), opposite, complex(corner.real, opposite.imag)
