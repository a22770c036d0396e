"""Whether a drawn face can still be read in the finished photo.

Dice lost in darkness or glare, and black ones on black, would teach the nets to see dice in noise.
"""

from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Image

NOISE = 5  # grey levels; no face counts as more even than this
CLARITY, CLARITY_IN_CAMOUFLAGE = 1.8, 3.5  # in standard deviations of the body's colour


class Sample(NamedTuple):
    pixels: Image  # of the face
    ink: Floats  # for each pixel, how much of it is a marking
    in_view: Image  # for each pixel, true unless something hides it
    around: Image  # a few pixels beside the die
    is_covered: bool


def markings_show(face: Sample) -> bool:
    """True if the markings show, if only faintly where the die itself stands out."""
    marks, body = face.pixels[face.ink > 0.6], face.pixels[face.ink < 0.1]
    if len(marks) < 2 or len(body) < 2:
        return False
    usual = _median(body)
    if usual.max() < 60 and _distance(face.around, usual, 0.6) < 18:
        return False
    least = 11 if _distance(face.around, usual, 0.3) > 30 else 18
    return _distance(marks, usual, 0.6) > max(least, 1.6 * _distance(body, usual, 0.3))


def markings_are_plain(face: Sample) -> bool:
    """True if the markings' colour is also well apart from the body's veins, glints and noise."""
    marks, body = face.pixels[(face.ink > 0.6) & face.in_view], face.pixels[(face.ink < 0.1) & face.in_view]
    if len(marks) < 2 or len(body) < 4 or not (face.is_covered or markings_show(face)):
        return False
    step = marks.mean(0) - body.mean(0)
    clarity = float(step @ np.linalg.solve(np.cov(body.T) + NOISE**2 * np.eye(3), step)) ** 0.5
    stands_out = _distance(face.around, _median(body), 0.45) > 45
    return clarity > (CLARITY if stands_out else CLARITY_IN_CAMOUFLAGE)


def _median(pixels: Image) -> Floats:
    middle: Floats = np.sort(pixels, axis=0)[len(pixels) // 2].astype(np.float32)
    return middle


def _distance(pixels: Image, colour: Floats, quantile: float) -> float:
    return float(np.sort(np.square(pixels - colour).sum(1))[int(len(pixels) * quantile)]) ** 0.5
