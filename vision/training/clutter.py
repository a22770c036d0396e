"""Things on a table that are not dice, and things that cover dice."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.synthetic.markings import star_outline
from vision.training.rng import Rng, scaled


def add_clutter(rng: Rng, picture: Floats) -> None:
    kinds = {_coin: 4, _stud: 2, _pen: 3, _card: 2, _star: 1, _crumbs: 4}
    for draw in rng.choices(list(kinds), list(kinds.values()), k=rng.choice([0, 0, 0, 1, 2, 4, 6])):
        draw(rng, picture, rng.pixel(len(picture)))


def _near(rng: Rng, point: tuple[int, int], reach: int) -> tuple[int, int]:
    return point[0] + rng.randint(-reach, reach), point[1] + rng.randint(-reach, reach)


def _coin(rng: Rng, picture: Floats, centre: tuple[int, int]) -> None:
    radius = rng.randint(11, 36)
    metal = rng.colour((0.06, 0.16), rng.choice([(0, 0.15), (0.3, 0.8)]), (0.25, 0.9))
    cv2.circle(picture, _near(rng, centre, 2), radius + 1, scaled(metal, 0.25), -1)
    cv2.circle(picture, centre, radius, metal, -1)
    ring = scaled(metal, rng.uniform(0.5, 1.5))
    cv2.circle(picture, centre, int(radius * rng.uniform(0.6, 0.92)), ring, rng.choice([1, 2, -1]))
    for _ in range(rng.randint(5, 45)):
        start = _near(rng, centre, int(radius * 0.55))
        relief = scaled(metal, rng.uniform(0.35, 1.6))
        cv2.line(picture, start, _near(rng, start, radius // 4), relief, rng.randint(1, 2))


def _stud(rng: Rng, picture: Floats, centre: tuple[int, int]) -> None:
    radius, colour = int(rng.log_uniform(6, 60)), rng.household_colour()
    cv2.circle(picture, _near(rng, centre, 4), radius + 1, scaled(colour, 0.3), -1)
    cv2.circle(picture, centre, radius, colour, -1)
    inner = int(radius * rng.uniform(0.55, 0.92))
    cv2.circle(picture, centre, inner, scaled(colour, rng.uniform(0.4, 1.5)), rng.choice([1, 2, -1]))


def _pen(rng: Rng, picture: Floats, start: tuple[int, int]) -> None:
    end, width, colour = rng.pixel(len(picture)), rng.randint(3, 34), rng.household_colour()
    cv2.line(picture, _near(rng, start, 4), _near(rng, end, 4), scaled(colour, 0.3), width)
    cv2.line(picture, start, end, colour, width)
    cv2.line(picture, start, end, scaled(colour, 1.4, 0.1), rng.randint(1, 3))


def _card(rng: Rng, picture: Floats, centre: tuple[int, int]) -> None:
    width, colour = rng.log_uniform(14, 70), rng.household_colour()
    box = cv2.boxPoints((centre, (width, width * (1 + rng.uniform_or_zero(0.5, 0, 2))), rng.uniform(0, 180))).astype(
        np.int32
    )
    cv2.fillPoly(picture, [box + np.array(_near(rng, (0, 0), 4), np.int32)], scaled(colour, 0.3))
    cv2.fillPoly(picture, [box], colour)


def _star(rng: Rng, picture: Floats, centre: tuple[int, int]) -> None:
    cv2.fillPoly(picture, [star_outline(*centre, rng.log_uniform(7, 30), turn=rng.angle())], rng.household_colour())


def _crumbs(rng: Rng, picture: Floats, centre: tuple[int, int]) -> None:
    colour = rng.household_colour()
    for _ in range(rng.randint(1, 7)):
        cv2.circle(picture, _near(rng, centre, 30), rng.randint(1, 7), colour, -1)


def cover_part(rng: Rng, picture: Floats, near: complex, size: float) -> Image:
    """Lays fingers or the edge of a cup close to a point, and returns the mask of what is now hidden."""
    hidden = np.zeros(picture.shape[:2], np.uint8)
    away = rng.direction()
    if rng.chance(0.5):
        colour, radius = rng.household_colour(), size * rng.uniform(1.5, 3)
        centre = near + away * (radius + size * rng.uniform(-0.2, 0.45))
        cv2.circle(hidden, (int(centre.real), int(centre.imag)), int(radius), (255,), -1)
    else:
        colour, width = rng.colour((0.01, 0.09), (0.25, 0.65), (0.3, 0.95)), size * rng.uniform(0.8, 1.25)
        for finger in range(rng.randint(1, 4)):
            tip = near + away * (size * rng.uniform(0.3, 0.9) + finger * width * (0.3 + 1.05j))
            root = tip + away * size * 6
            cv2.line(hidden, (int(tip.real), int(tip.imag)), (int(root.real), int(root.imag)), (255,), int(width))
    soft = cv2.GaussianBlur(hidden.astype(np.float32) / 255, (0, 0), rng.uniform(2, 7))
    picture *= (1 - soft * rng.uniform(0.1, 0.9))[..., None]
    rounding = 1 - rng.uniform(0.1, 1) * (1 - soft) + rng.noise(len(picture), 8) * 0.05
    cv2.copyTo(rounding[..., None] * np.array(colour, np.float32), hidden, picture)
    return hidden
