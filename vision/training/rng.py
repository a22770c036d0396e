"""A seeded random generator with the distributions that scenes need, and two helpers for colours."""

import cmath
import colorsys
import math
import random

import cv2
import numpy as np

from vision.arrays import Colour, Floats


def brightness(colour: Colour) -> float:
    return 0.15 * colour[0] + 0.55 * colour[1] + 0.3 * colour[2]


def scaled(colour: Colour, gain: float, lift: float = 0) -> Colour:
    blue, green, red = (min(channel * gain + lift, 1) for channel in colour)
    return blue, green, red


class Rng(random.Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.numpy = np.random.default_rng(self.getrandbits(64))

    def chance(self, probability: float) -> bool:
        """True with the given probability."""
        return self.random() < probability

    def uniform_or_zero(self, probability: float, low: float, high: float) -> float:
        """With the given probability a uniform draw, and otherwise 0."""
        return self.uniform(low, high) if self.chance(probability) else 0.0

    def log_uniform(self, low: float, high: float) -> float:
        """A draw between `low` and `high` in which each octave is equally likely."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def angle(self) -> float:
        return self.uniform(0, math.tau)

    def direction(self) -> complex:
        return cmath.exp(1j * self.angle())

    def pixel(self, side: int) -> tuple[int, int]:
        return self.randrange(side), self.randrange(side)

    def colour(
        self,
        hue: tuple[float, float] = (0, 1),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.1, 1),
    ) -> Colour:
        red, green, blue = colorsys.hsv_to_rgb(self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value))
        return blue, green, red

    def household_colour(self) -> Colour:
        kind = self.random()
        if kind < 0.35:
            return self.colour(saturation=(0, 0.15), value=(0.04, 1))
        if kind < 0.55:
            return self.colour((0.04, 0.14), (0.2, 0.75), (0.2, 0.95))
        return self.colour(saturation=(0.2, 1))

    def noise(self, side: int, across: int, down: int | None = None) -> Floats:
        """A square of smooth noise, with about `across` by `down` bumps."""
        coarse = self.numpy.standard_normal((down or across, across), np.float32)
        return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)
