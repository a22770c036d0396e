"""The middle of the Perudo board: mountains, llamas and a woven band, on 200 by 122 mm."""

from vision.board.design.lettering import lettering
from vision.board.design.shapes import WHITE, Shape, path, placed, star

INK, ACCENT, TINT = (84, 42, 26), (0, 104, 104), (216, 241, 234)
SHADE, SAND = (214, 160, 116), (253, 236, 208)

# From the back to the front, each mountain has its outline, its shaded side and its snow line.
MOUNTAINS = (
    (
        "M108,92 L131,58 138,62 156,33 166,48 172,45 198,80 198,92",
        "M156,33 L166,48 172,45 183,60 173,54 170,66 161,53 158,59 153,47",
        "M138,62 L146,58 149,66 158,59",
    ),
    (
        "M2,92 L2,74 14,57 20,61 37,36 48,53 54,50 84,92",
        "M37,36 L48,53 54,50 64,64 55,59 52,71 43,57 39,62 40,49",
        "M20,61 L26,65 30,56 39,62",
    ),
    (
        "M56,92 L77,66 83,69 99,48 111,64 117,61 144,92",
        "M99,48 L111,64 117,61 129,75 118,70 116,80 106,68 101,74 97,60",
        "M83,69 L90,74 93,67 101,74",
    ),
)
TERRACES = "M10,92 L10,86 17,86 17,80 24,80 24,74 34,74 34,80 41,80 41,86 48,86 48,92"
LLAMA = (
    "M0,0 L0,-9 -2,-12 1,-13 12,-13 12,-22 11.5,-26 14,-23.5 19,-22 19,-19.5 16,-19 16,-8 15,0 12.5,0 12,-6 4,-6 2.5,0"
)
CONDOR = (
    "M0,0 Q-6,-7 -16,-4 L-12,-2.6 -14.5,-1 -10,-0.6 Q-5,-1 -1.6,3 L-3,7 3,7 1.6,3 Q6,-2 14,-2 L11,-3.4 16,-6 Q6,-8 0,0"
)
# No two neighbours are alike, and the order never repeats.
MOTIFS = {
    "hook": "M0,10 L0,0 11,0 11,7 5,7 5,4",
    "steps": "M0,10 L0,6.6 4,6.6 4,3.3 8,3.3 8,0 12,0 12,10 0,10",
    "zigzag": "M0,0 L3,10 6,2 9,10 12,0",
    "arrow": "M0,0 L6,5 0,10 6,10 12,5 6,0 0,0",
    "peak": "M0,10 L6,0 12,10 8,10 6,6 4,10",
    "key": "M0,0 L0,10 6,10 6,0 12,0 12,6",
}
BAND = ("steps", "hook", "zigzag", "arrow", "key", "steps", "peak", "arrow", "hook", "key", "peak", "zigzag")


def draw_andes() -> list[Shape]:
    shapes = [Shape(star(182 + 18j, 15, 11, 0.62, 0.1), INK, 0.8, SAND), Shape(star(182 + 18j, 6, 4, 0.5), fill=SHADE)]
    for outline, side, snow in MOUNTAINS:
        shapes += [Shape(path(outline), fill=WHITE), Shape(path(side), fill=SHADE)]
        shapes += [Shape(path(snow), INK, 0.8), Shape(path(outline), INK, 1.1)]
    shapes += [Shape(path(TERRACES), ACCENT, 0.9, TINT), Shape(path("M24,92 L27,74 31,74 34,92"), ACCENT, 0.9)]
    for at, scale in (
        (16 + 14j, 0.95 - 0.2j),
        (23 + 34j, 0.5 + 0.15j),
        (72 + 46j, 0.62 + 0.1j),
        (128 + 44j, 0.5 - 0.2j),
    ):
        shapes += placed([Shape(path(CONDOR), fill=INK)], at, scale)
    for at, scale, fill in ((152 + 92j, 0.9, SAND), (175 + 92j, 0.6, SHADE), (80 + 92j, 0.55, ACCENT)):
        shapes += placed([Shape(path(LLAMA), INK, 0.8 / scale, fill)], at, scale)
    shapes += [Shape((y * 1j, 200 + y * 1j), INK, 0.9) for y in (92, 114)]
    for index, name in enumerate(BAND):
        points = path(MOTIFS[name])
        motif = Shape(points, INK, 0.9, SAND) if points[0] == points[-1] else Shape(points, ACCENT, 1.1)
        is_turned = index in (2, 5, 7, 8, 11)
        shapes += placed([motif], 3 + index * 16.55 + 98j + is_turned * (12 + 10j), -1 if is_turned else 1)
    return shapes + lettering("PERUDO", 99 + 18j, 19, ACCENT, weight=1.5, slant=0.2)
