"""The middle of the Liar's Dice board: a ship at sea, on 200 by 122 mm."""

from vision.board.design.lettering import lettering
from vision.board.design.shapes import WHITE, Shape, path, placed, star

INK, ACCENT, TINT = (30, 36, 44), (20, 84, 150), (220, 236, 250)
SHADE, SAND = (176, 146, 112), (252, 240, 212)

RIGGING = "M88,88 L88,40|M111,88 L111,31|M132,86 L132,46|M141,85 L163,74 132,49|M88,44 L68,78"
SHIP = (
    ("M66,77 L82,79 84,86 130,86 134,82 148,81 Q143,97 132,101 L79,101 Q69,93 66,77", SHADE),
    ("M77,61 L98,61 Q103,70 98,80 L79,76 Q82,68 77,61", WHITE),
    ("M80,46 L96,46 Q99,52 96,57 L80,57 Q83,52 80,46", SAND),
    ("M100,58 L123,58 Q130,70 123,81 L102,81 Q107,70 100,58", SAND),
    ("M103,40 L119,40 Q124,47 120,54 L102,54 Q106,47 103,40", WHITE),
    ("M135,56 L155,75 135,78 Q140,67 135,56", WHITE),
    ("M111,30 L125,30 120,33 125,36 111,36", INK),
    ("M88,37 L78,39.5 88,42", ACCENT),
)
TRIM = "M74,91 L141,91|M108,64 L121,75|M121,64 L109,75"
ISLAND = "M2,91 Q9,79 20,81 Q31,76 44,91"
TRUNK = "M19,81 Q17,66 26,54 L28,55 Q22,67 24,80"
LEAF = "M0,0 Q8,-8 17,2 L12,0 11,2 7,-1 5,1"
WHALE = "M171,102 Q176,95 174,89 Q165,88 163,80 Q172,80 177,85 Q181,77 191,77 Q189,87 181,89 Q181,96 187,102"
CLOUD = "M0,0 C-4,-5 2,-10 6,-6 C7,-14 19,-14 20,-6 C26,-9 31,-3 27,0"
GULL = "M-6,-1 Q-2,-4 0,1 Q2,-4 6,-2"
WAVE = "M-9,0 Q-3,0 0,-4.5 Q1,0 8,0"
CURL = "M-11,0 C-4,0 -4,-8 3,-7 Q6,-6 5,-4 C0,-6 0,1 10,0"
WAVES = ((12, 101, 0.9), (36, 99, 1.2), (57, 92, 0.7), (62, 107, 1), (22, 113, 1.1), (45, 113, 0.7), (84, 112, 0.8))
MORE_WAVES = ((108, 111, 1.3), (134, 112, 0.75), (154, 103, 1), (166, 114, 0.9), (189, 112, 0.85), (157, 91, 0.55))


def draw_sea() -> list[Shape]:
    shapes = [Shape(path(line), INK, 1) for line in RIGGING.split("|")]
    shapes += [Shape(path(outline), INK, 0.9, fill) for outline, fill in SHIP]
    shapes += [Shape(path(line), INK, 1.2) for line in TRIM.split("|")]
    shapes += [Shape(path(TRUNK), INK, 0.8, SHADE), Shape(path(ISLAND), INK, 0.9, SAND)]
    for turn in (1 + 0.3j, 0.7 - 0.55j, -0.1 - 0.8j, -0.8 - 0.55j, -0.9 + 0.45j):
        shapes += placed([Shape(path(LEAF), fill=ACCENT)], 27 + 54j, turn)
    shapes.append(Shape(path(WHALE), INK, 0.9, TINT))
    shapes += [*placed([Shape(path(CLOUD), ACCENT, 0.9, WHITE)], 46 + 46j, 0.85), *_compass(180 + 48j)]
    for at, scale in ((10 + 33j, 1 - 0.2j), (27 + 30j, 0.7 + 0.1j), (146 + 36j, 0.9 + 0.3j), (54 + 66j, 0.9 - 0.3j)):
        shapes += placed([Shape(path(GULL), INK, 1.1)], at, scale)
    for index, (x, y, size) in enumerate(WAVES + MORE_WAVES):
        shapes += placed([Shape(path(WAVE if index % 3 == 2 else CURL), ACCENT, 1.2 / size)], complex(x, y), size)
    return shapes + lettering("LIAR'S DICE", 100 + 13j, 17, ACCENT, weight=1.4)


def _compass(centre: complex) -> list[Shape]:
    shapes = []
    for radius, turn, dark in ((12, 1.05, ACCENT), (18, 0.27, INK)):
        points = star(centre, radius, 4, 0.27, turn)
        shapes.append(Shape(points, INK, 0.6, WHITE))
        shapes += [Shape((centre, *points[index : index + 2]), fill=dark) for index in range(0, 8, 2)]
    return shapes
