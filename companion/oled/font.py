"""The project's own bitmap font. Each line of font.txt is a character and its rows, from the top of a capital."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image

ASCENT, CAPITAL, HEIGHT = 2, 7, 11  # rows for accents, for a capital, and in all
_ABOVE = 230  # Unicode's combining class of marks over a letter

Pixels = frozenset[tuple[int, int]]


@cache
def _glyphs() -> dict[str, tuple[int, Pixels]]:
    glyphs = {}
    for line in (Path(__file__).parent / "font.txt").read_text("utf-8").splitlines():
        name, *rows = line.split()
        lit = frozenset((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#")
        glyphs[chr(int(name[2:], 16)) if len(name) > 1 else name] = len(rows[0]), lit
    return glyphs


@lru_cache(maxsize=1024)
def _glyph(character: str) -> tuple[int, Pixels] | None:
    """A character's width and lit pixels, or None. An accented letter is put together from its parts."""
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if len(marks) > 1 or unicodedata.combining(letter) or any(part not in _glyphs() for part in (letter, *marks)):
        return None
    width, lit = _glyphs()["ı" if marks and letter == "i" else letter]
    if not marks:
        return width, lit
    mark_width, mark = _glyphs()[marks[0]]
    if marks[0] == "\u0308" and width % 2:
        mark_width, mark = 3, frozenset({(0, 0), (2, 0)})
    drop = (
        max(min(y for _, y in lit) - 2 - max(y for _, y in mark), -ASCENT)
        if unicodedata.combining(marks[0]) == _ABOVE
        else 0
    )
    left = max(0, (width - mark_width + 1) // 2)
    return max(width, mark_width), lit | {(x + left, y + drop) for x, y in mark}


def can_draw(text: str) -> bool:
    return all(_glyph(character) for character in text)


def _drawn(character: str) -> tuple[int, Pixels]:
    return _glyph(character) or _glyphs()["?"]


def width(text: str, scale: int = 1) -> int:
    return max(0, sum(_drawn(character)[0] + 1 for character in text) - 1) * scale


@lru_cache(maxsize=512)
def render(text: str, scale: int = 1) -> Image.Image:
    """The text as a mask, HEIGHT × `scale` high. `scale` is 1 to 4."""
    mask = Image.new("1", (width(text, scale) + scale, HEIGHT * scale))
    left = 0
    for character in text:
        mask.paste(1, (left, 0), _mask(character, scale))
        left += (_drawn(character)[0] + 1) * scale
    return mask


@lru_cache(maxsize=512)
def _mask(character: str, scale: int) -> Image.Image:
    columns, lit = _drawn(character)
    if scale == 3:
        return _mask(character, 4).resize((columns * 3, HEIGHT * 3), Image.Resampling.NEAREST)
    for _ in range(scale // 2):
        lit = _doubled(lit)
    mask = Image.new("1", (columns * scale, HEIGHT * scale))
    for x, y in lit:
        mask.putpixel((x, y + ASCENT * scale), 1)
    return mask


def _doubled(lit: Pixels) -> Pixels:
    """Twice the size, with the steps of diagonals filled in."""
    doubled = {(2 * x + across, 2 * y + down) for x, y in lit for across in (0, 1) for down in (0, 1)}
    for x, y in lit:
        for side in (-1, 1):
            if (x + side, y + 1) in lit and (x + side, y) not in lit and (x, y + 1) not in lit:
                doubled |= {(2 * (x + side) + (side < 0), 2 * y + 1), (2 * x + (side > 0), 2 * y + 2)}
    return frozenset(doubled)
