"""The middle of the Bluff board: a town under stars, on 200 by 122 mm."""

from vision.board.design.lettering import lettering
from vision.board.design.shapes import WHITE, Shape, box, path, placed, star

INK, ACCENT, TINT = (28, 42, 84), (176, 44, 48), (254, 238, 200)
SHADE = (150, 168, 205)
GROUND = 114

# Each house has its left edge, its outline from there with heights below 0, its windows, and its fill.
HOUSES = (
    (2, "M0,0 L0,-17 8,-27 16,-17 16,0", "M4,-15 L12,-15|M5,0 L5,-9 11,-9 11,0", TINT),
    (18, "M0,0 L0,-36 4,-36 4,-42 13,-42 13,-31 17,-31 17,0", "M4,-29 L4,-6|M8.5,-37 L8.5,-14|M13,-24 L13,-6", WHITE),
    (35, "M0,0 L0,-19 15,-25 15,0", "M4,-16 L11,-16|M4,-11 L11,-11|M4,-6 L8,-6", SHADE),
    (50, "M0,0 L0,-30 2,-30 6,-54 10,-30 12,-30 12,0", "M3.5,-14 L3.5,-22 6,-26 8.5,-22 8.5,-14|M0,-9 L12,-9", TINT),
    (
        62,
        "M0,0 L0,-15 3,-15 C3,-33 25,-33 25,-15 L28,-15 28,0",
        "M3,-15 L25,-15|M14,-28.5 L14,-36 20,-34 14,-32|M5,-11 L5,0|M11,-11 L11,0|M17,-11 L17,0|M23,-11 L23,0",
        WHITE,
    ),
    (
        90,
        "M0,0 L0,-22 3,-22 3,-27 6,-27 6,-32 11,-32 11,-27 14,-27 14,-22 17,-22 17,0",
        "M3,-22 L14,-22|M6,0 L6,-16|M11,0 L11,-16",
        TINT,
    ),
    (107, "M0,0 L0,-13 7,-19 7,-13 14,-19 14,-13 17,-13 18,-34 22,-34 23,0", "M4,-7 L14,-7", SHADE),
    (130, "M0,0 L0,-40 7,-47 14,-40 14,0", "M0,-40 L14,-30 0,-22 14,-11 0,0|M7,-47 L7,-55", WHITE),
    (144, "M0,0 L0,-21 Q9,-21 10,-30 Q11,-21 20,-21 L20,0", "M5,0 L5,-8 C5,-17 15,-17 15,-8 L15,0", TINT),
    (164, "M0,0 L0,-35 3.5,-35 3.5,-31 8,-31 8,-35 11.5,-35 11.5,0", "M5.7,-25 L5.7,-17", SHADE),
    (175.5, "M0,0 L0,-14 4,-21 18,-21 22.5,-14 22.5,0", "M0,-14 L22.5,-14|M4,-8 L10,-8|M14,0 L14,-9 19,-9 19,0", WHITE),
)
CONSTELLATIONS = (
    "M6,52 L17,60 30,55 41,63",
    "M150,8 L163,15 177,9 192,17 186,33 170,29 163,15",
    "M74,62 L90,54 104,66 119,58",
)
STARS = (
    (46, 9, 4.6, 0.3),
    (8, 9, 3.4, 0.9),
    (189, 56, 6.5, 0.5),
    (156, 49, 4.2, 0),
    (172, 66, 3.2, 0.8),
    (43, 44, 3.6, 1),
)
MOON = "M27,10 C7,12 6,41 28,41 Q35,40.5 39,34 C24,39 15,21 27,10"
COMET = "M124,7 Q98,0 70,8|M123,10 Q104,6 86,11"


def draw_city() -> list[Shape]:
    shapes = [Shape(path(MOON), INK, 0.9, TINT), *(Shape(path(line), SHADE, 0.9) for line in COMET.split("|"))]
    for line in map(path, CONSTELLATIONS):
        shapes.append(Shape(line, SHADE, 0.7))
        shapes += [Shape(star(at, 3.4 + index % 3 * 0.7, 4, 0.3, index), fill=INK) for index, at in enumerate(line[:6])]
    for x, y, radius, turn in (*STARS, (131, 10, 5.5, 0.2)):
        shapes.append(Shape(star(complex(x, y), radius, turn=turn), ACCENT, 0.7, TINT))
    for left, outline, windows, fill in HOUSES:
        house = [Shape(path(outline), INK, 0.9, fill), *(Shape(path(line), INK, 1.1) for line in windows.split("|"))]
        shapes += placed(house, complex(left, GROUND))
    shapes.append(Shape(box(GROUND * 1j, 200 + GROUND * 1j + 0.8j), fill=INK))
    return shapes + lettering("BLUFF", 100 + 31j, 21, ACCENT, weight=1.6)
