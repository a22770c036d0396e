"""A whole table as the camera above it would see it."""

import cmath
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Colour, Floats, Image
from vision.synthetic.die import Appearance, Light, Material, Pose, draw_die, foreshortening, shadow_masks
from vision.synthetic.props import CUP_RADIUS, cloth, draw_board, draw_cup

YELLOW, RED, IVORY = (0.14, 0.78, 0.95), (0.12, 0.1, 0.78), (0.84, 0.9, 0.92)
BLUE, GREEN, PURPLE, ORANGE = (0.7, 0.33, 0.12), (0.25, 0.55, 0.12), (0.55, 0.18, 0.45), (0.1, 0.5, 0.95)
LIGHT = Light()


@dataclass(frozen=True)
class TableDie:
    face: str
    place: complex  # x + y * 1j, in pixels
    angle: float = 0
    colour: Colour = YELLOW
    tilt: complex = 0j  # for a cocked die


@dataclass(frozen=True)
class Cup:
    place: complex
    colour: Colour = BLUE


@dataclass(frozen=True)
class Table:
    dice: tuple[TableDie, ...] = ()
    cups: tuple[Cup, ...] = ()
    board: bool = False
    surface: str = "felt"
    width: int = 1600
    height: int = 1100
    die_size: float = 38

    @property
    def middle(self) -> complex:
        return complex(self.width, self.height) / 2

    def seat(self, index: int, seats: int) -> complex:
        """Where a player's cup stands. Seats run clockwise from the left, on a rounded rectangle round the board."""
        way = cmath.exp(1j * (math.pi + math.tau * (index + 0.5 * (seats in (4, 6))) / seats))
        way /= (way.real**4 + way.imag**4) ** 0.25
        return self.middle + complex(way.real * self.width * 0.33, way.imag * self.height * 0.33)


def throw(
    rng: random.Random, faces: Sequence[str], at: complex, size: float, colour: Colour = YELLOW
) -> list[TableDie]:
    """Scatter up to five dice as they might lie under a cup, some nearly touching."""
    dice: list[TableDie] = []
    while len(dice) < len(faces):
        for _ in range(60):
            place = at + cmath.rect(size * (CUP_RADIUS - 0.85) * math.sqrt(rng.random()), rng.uniform(0, math.tau))
            if all(abs(place - die.place) > 1.3 * size for die in dice):
                dice.append(TableDie(faces[len(dice)], place, rng.uniform(0, math.tau), colour))
                break
        else:
            dice.clear()
    return dice


@lru_cache(maxsize=2)
def _background(surface: str, width: int, height: int, die_size: float, board: bool) -> Image:
    picture = cloth(surface, width, height, die_size)
    if board:
        draw_board(picture, complex(width, height) / 2, die_size)
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    return cv2.convertScaleAbs(picture * (1.05 - 0.17 * (x * x + y * y)).astype(np.float32)[..., None], alpha=255)


def _material(colour: Colour) -> Material:
    is_light = colour[1] > 0.45 and colour[2] > 0.6
    ink = (0.07, 0.07, 0.08) if is_light else (0.93, 0.95, 0.95)
    return Material(colour, ink, ink, (0.1, 0.1, 0.75) if colour in (YELLOW, IVORY) else ink, gloss=0.15)


def _pose(die: TableDie, table: Table) -> Pose:
    if die.tilt:
        return Pose(die.place, table.die_size, die.angle, die.tilt, foreshortening(die.tilt))
    return Pose(die.place, table.die_size, die.angle, (table.middle - die.place) / table.width * 0.6)


def draw_table(table: Table) -> Image:
    picture = _background(table.surface, table.width, table.height, table.die_size, table.board).astype(np.float32)
    picture *= 1 / 255
    outermost_first = sorted(table.dice, key=lambda die: -abs(die.place - table.middle))
    poses = [_pose(die, table) for die in outermost_first]
    _cast_shadows(picture, poses, table.die_size)
    for die, pose in zip(outermost_first, poses, strict=True):
        right, below = [face for face in "2345" if face != die.face][:2]
        draw_die(
            picture,
            pose,
            _material(die.colour),
            Appearance((die.face, right, below)),
            LIGHT,
            round(table.die_size * 0.6),
        )
    for cup in table.cups:
        draw_cup(picture, cup.place, CUP_RADIUS * table.die_size, cup.colour)
    return cv2.convertScaleAbs(picture, alpha=255)


def _cast_shadows(picture: Floats, poses: Sequence[Pose], size: float) -> None:
    height, width = picture.shape[:2]
    cast, contact = shadow_masks((height // 2, width // 2), poses, LIGHT, 0.5)
    lit = 1 - cv2.GaussianBlur(cast * 0.35 + contact * 0.3, (0, 0), size * 0.05)
    picture *= cv2.resize(lit, (width, height))[..., None]
