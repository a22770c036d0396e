"""The few letters that the boards need, as strokes, so that no installed font has a say in how they look."""

import math
from functools import cache

from vision.board.design.shapes import Points, Rgb, Shape, path

HEIGHT = 10  # of a glyph below; its strokes are parted by |
GLYPHS = {
    "0": "M3,0 C-1,0 -1,10 3,10 C7,10 7,0 3,0",
    "1": "M0,2.2 L2.8,0 2.8,10",
    "2": "M0.2,2.4 C0.6,-0.9 5.8,-0.8 5.6,2.8 C5.5,5 2.4,7 0,10 L6,10",
    "3": "M0.5,0 L5.4,0 2.4,3.9 C7.2,3.6 7,10 2.8,10 Q0.8,10 0,8.4",
    "4": "M4.8,10 L4.8,0 0,7.2 6.6,7.2",
    "5": "M5.3,0 L1.1,0 0.6,4.3 C7.2,1.8 7.4,10 2.8,10 Q0.9,10 0,8.6",
    "6": "M4.2,0 Q0,3.6 0,7 C0,11 6,11 6,7 C6,3.6 1.6,3 0.3,5.6",
    "7": "M0,0 L6,0 2,10",
    "8": "M3,4.5 C-0.3,4.5 -0.3,0 3,0 C6.3,0 6.3,4.5 3,4.5 C-1,4.5 -1,10 3,10 C7,10 7,4.5 3,4.5",
    "9": "M1.8,10 Q6,6.4 6,3 C6,-1 0,-1 0,3 C0,6.4 4.4,7 5.7,4.4",
    "×": "M0,4.5 L4,8.5|M4,4.5 L0,8.5",
    "'": "M0.6,0 L0,2.4",
    "A": "M0,10 L3.8,0 7.6,10|M1.2,7 L6.4,7",
    "B": "M0,4.6 L2.6,4.6 C6,4.6 6,0 2.6,0 L0,0 0,10 3,10 C7,10 7,4.6 2.6,4.6",
    "C": "M7,1.2 Q5.9,0 4.3,0 C-1.4,0 -1.4,10 4.3,10 Q5.9,10 7,8.8",
    "D": "M0,0 L0,10 2.4,10 C8.6,10 8.6,0 2.4,0 L0,0",
    "E": "M5.4,0 L0,0 0,10 5.4,10|M0,4.8 L4.4,4.8",
    "F": "M5.4,0 L0,0 0,10|M0,4.8 L4.4,4.8",
    "I": "M0,0 L0,10",
    "L": "M0,0 L0,10 5.2,10",
    "M": "M0,10 L0,0 4.2,7.4 8.4,0 8.4,10",
    "N": "M0,10 L0,0 6.6,10 6.6,0",
    "O": "M4.2,0 C-1.4,0 -1.4,10 4.2,10 C9.8,10 9.8,0 4.2,0",
    "P": "M0,10 L0,0 2.8,0 C6.8,0 6.8,5.6 2.8,5.6 L0,5.6",
    "R": "M0,10 L0,0 2.8,0 C6.8,0 6.8,5.4 2.8,5.4 L0,5.4|M2.8,5.4 L6,10",
    "S": "M5.6,1.3 C3.6,-1.2 -0.4,0.2 0.4,3 C1,5.2 5.6,4.4 6,7.2 C6.3,10.4 1.6,10.9 0,8.5",
    "U": "M0,0 L0,6.4 C0,11.2 6.6,11.2 6.6,6.4 L6.6,0",
    "V": "M0,0 L3.6,10 7.2,0",
}


def lettering(
    text: str, centre: complex, height: float, ink: Rgb, weight: float = 1.5, slant: float = 0, widest: float = math.inf
) -> list[Shape]:
    """`weight` is the width of a stroke, in tenths of the height. A text wider than `widest` is condensed."""
    strokes: list[Points] = []
    right, gap = 0.0, weight + 1.3
    for letter in text:
        glyph = _strokes(letter)
        strokes += [tuple(point + right for point in stroke) for stroke in glyph]
        right += max((point.real for stroke in glyph for point in stroke), default=2) + gap
    middle, scale = complex(right - gap, HEIGHT) / 2, height / HEIGHT
    narrow = min(1, widest / max((right - gap) * scale, 1))

    def put(point: complex) -> complex:
        offset = point - middle
        return centre + complex(offset.real * narrow - offset.imag * slant, offset.imag) * scale

    return [Shape(tuple(map(put, stroke)), ink, weight * scale) for stroke in strokes]


@cache
def _strokes(letter: str) -> list[Points]:
    return [] if letter == " " else [path(stroke) for stroke in GLYPHS[letter].split("|")]
