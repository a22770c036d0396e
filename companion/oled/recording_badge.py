"""The "REC" that tells the table that it is being filmed."""

from PIL import Image

from companion.oled.canvas import HEIGHT, WIDTH

_PIXELS = """
.###############.
##...##....##...#
##.##.#.####.####
##...##...##.####
##.#.##.####.####
##.##.#....##...#
.###############.
""".split()  # noqa: SIM905
_WIDE, _TALL = len(_PIXELS[0]), len(_PIXELS)
# Beside a list's title, where it is not taken for a row's value, or else at a side below the top line.
_PLACES = [(WIDTH - _WIDE, 1), *((left, top) for top in range(13, HEIGHT - _TALL) for left in (0, WIDTH - _WIDE))]


def with_badge(screen: Image.Image) -> Image.Image:
    """The screen with the badge in the first dark place. A full one gets a dashed top edge instead."""
    marked = screen.copy()
    for left, top in _PLACES:
        if screen.crop((left - 1, top - 1, left + _WIDE + 1, top + _TALL + 1)).getbbox() is None:
            badge = Image.new("1", (_WIDE, _TALL))
            badge.putdata([255 * (pixel == "#") for pixel in "".join(_PIXELS)])
            marked.paste(badge, (left, top))
            return marked
    for left in range(0, WIDTH, 8):
        marked.paste(255, (left, 0, left + 4, 1))
    return marked
