"""Things on a table that are not dice, and things that cover dice."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.synthetic.markings import star_outline
from vision.training.chance import Chance, scaled


def add_clutter(chance: Chance, picture: Floats) -> None:
    kinds = {_coin: 4, _stud: 2, _pen: 3, _card: 2, _star: 1, _crumbs: 4}
    for draw in chance.choices(list(kinds), list(kinds.values()), k=chance.choice([0, 0, 0, 1, 2, 4, 6])):
        draw(chance, picture, chance.pixel(len(picture)))


def _near(chance: Chance, point: tuple[int, int], reach: int) -> tuple[int, int]:
    return point[0] + chance.randint(-reach, reach), point[1] + chance.randint(-reach, reach)


def _coin(chance: Chance, picture: Floats, centre: tuple[int, int]) -> None:
    radius = chance.randint(11, 36)
    metal = chance.colour((0.06, 0.16), chance.choice([(0, 0.15), (0.3, 0.8)]), (0.25, 0.9))
    cv2.circle(picture, _near(chance, centre, 2), radius + 1, scaled(metal, 0.25), -1)
    cv2.circle(picture, centre, radius, metal, -1)
    ring = scaled(metal, chance.uniform(0.5, 1.5))
    cv2.circle(picture, centre, int(radius * chance.uniform(0.6, 0.92)), ring, chance.choice([1, 2, -1]))
    for _ in range(chance.randint(5, 45)):
        start = _near(chance, centre, int(radius * 0.55))
        relief = scaled(metal, chance.uniform(0.35, 1.6))
        cv2.line(picture, start, _near(chance, start, radius // 4), relief, chance.randint(1, 2))


def _stud(chance: Chance, picture: Floats, centre: tuple[int, int]) -> None:
    radius, colour = int(chance.scale(6, 60)), chance.household_colour()
    cv2.circle(picture, _near(chance, centre, 4), radius + 1, scaled(colour, 0.3), -1)
    cv2.circle(picture, centre, radius, colour, -1)
    inner = int(radius * chance.uniform(0.55, 0.92))
    cv2.circle(picture, centre, inner, scaled(colour, chance.uniform(0.4, 1.5)), chance.choice([1, 2, -1]))


def _pen(chance: Chance, picture: Floats, start: tuple[int, int]) -> None:
    end, width, colour = chance.pixel(len(picture)), chance.randint(3, 34), chance.household_colour()
    cv2.line(picture, _near(chance, start, 4), _near(chance, end, 4), scaled(colour, 0.3), width)
    cv2.line(picture, start, end, colour, width)
    cv2.line(picture, start, end, scaled(colour, 1.4, 0.1), chance.randint(1, 3))


def _card(chance: Chance, picture: Floats, centre: tuple[int, int]) -> None:
    width, colour = chance.scale(14, 70), chance.household_colour()
    box = cv2.boxPoints((centre, (width, width * (1 + chance.sometimes(0.5, 0, 2))), chance.uniform(0, 180))).astype(
        np.int32
    )
    cv2.fillPoly(picture, [box + np.array(_near(chance, (0, 0), 4), np.int32)], scaled(colour, 0.3))
    cv2.fillPoly(picture, [box], colour)


def _star(chance: Chance, picture: Floats, centre: tuple[int, int]) -> None:
    cv2.fillPoly(picture, [star_outline(*centre, chance.scale(7, 30), turn=chance.angle())], chance.household_colour())


def _crumbs(chance: Chance, picture: Floats, centre: tuple[int, int]) -> None:
    colour = chance.household_colour()
    for _ in range(chance.randint(1, 7)):
        cv2.circle(picture, _near(chance, centre, 30), chance.randint(1, 7), colour, -1)


def cover_part(chance: Chance, picture: Floats, near: complex, size: float) -> Image:
    """Lays fingers or the edge of a cup close to a point, and returns the mask of what is now hidden."""
    hidden = np.zeros(picture.shape[:2], np.uint8)
    away = chance.direction()
    if chance.odds(0.5):
        colour, radius = chance.household_colour(), size * chance.uniform(1.5, 3)
        centre = near + away * (radius + size * chance.uniform(-0.2, 0.45))
        cv2.circle(hidden, (int(centre.real), int(centre.imag)), int(radius), (255,), -1)
    else:
        colour, width = chance.colour((0.01, 0.09), (0.25, 0.65), (0.3, 0.95)), size * chance.uniform(0.8, 1.25)
        for finger in range(chance.randint(1, 4)):
            tip = near + away * (size * chance.uniform(0.3, 0.9) + finger * width * (0.3 + 1.05j))
            root = tip + away * size * 6
            cv2.line(hidden, (int(tip.real), int(tip.imag)), (int(root.real), int(root.imag)), (255,), int(width))
    soft = cv2.GaussianBlur(hidden.astype(np.float32) / 255, (0, 0), chance.uniform(2, 7))
    picture *= (1 - soft * chance.uniform(0.1, 0.9))[..., None]
    rounding = 1 - chance.uniform(0.1, 1) * (1 - soft) + chance.noise(len(picture), 8) * 0.05
    cv2.copyTo(rounding[..., None] * np.array(colour, np.float32), hidden, picture)
    return hidden
