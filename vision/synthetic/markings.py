"""The pips or emblem on one face of a die."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Floats

CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))
PIPS = {
    "1": ((0, 0),),
    "2": CORNERS[:2],
    "3": (*CORNERS[:2], (0, 0)),
    "4": CORNERS,
    "5": (*CORNERS, (0, 0)),
    "6": (*CORNERS, (-1, 0), (1, 0)),
}


def star_outline(x: float, y: float, radius: float, points: int = 5, waist: float = 0.42, turn: float = 0) -> Floats:
    angles = turn + np.arange(2 * points) * math.pi / points
    radii = radius * np.tile([1, waist], points)
    return np.column_stack([x + radii * np.sin(angles), y - radii * np.cos(angles)]).round().astype(np.int32)


@dataclass(frozen=True, eq=False)
class Markings:
    """The size and layout of a die's pips and emblem. Lengths are in half-edges."""

    radius: float = 0.18
    spread: float = 0.5  # from the centre to a corner pip, along one edge
    one_scale: float = 1.0  # how much larger the 1 is
    six_spread: tuple[float, float] = (0.95, 1.08)  # the six's spread, across and along its rows
    emblem: Floats | None = None  # a square mask, 0 to 1; a five-pointed star if None
    emblem_reach: float = 0.78
    upright_two: float = 0  # if set, the 2's pips lie on the middle line, so far from the centre, as on Asian dice
    pupil: float = 0  # the share of a pip's radius that is left unpainted, as on some casino dice
    lettering: Floats | None = None  # a square mask, for a serial number or a name between the rows of the 6


@lru_cache(maxsize=8192)
def draw_face(markings: Markings, face: str, detail: int) -> Floats:
    """One face as four channels: ink, the hollows' slope across and down, and the distance to the nearest pip's rim."""
    if face == "*":
        ink = _emblem(markings, detail)
        soft = cv2.GaussianBlur(ink, (0, 0), detail * 0.04)
        down, across = np.gradient(soft * detail * 0.08)
        return np.dstack([ink, across, down, 0.3 - 0.6 * soft]).astype(np.float32)
    axis = (np.arange(2 * detail) + 0.5) / detail - 1
    radius = markings.radius * (markings.one_scale if face == "1" else 1)
    centres = np.array(PIPS[face]) * markings.spread * np.array(markings.six_spread if face == "6" else (1, 1))
    if face == "2" and markings.upright_two:
        centres = np.array([(0, -1), (0, 1)]) * markings.upright_two
    offsets = axis[None, :] + 1j * axis[:, None] - (centres[:, 0] + 1j * centres[:, 1])[:, None, None]
    offset = np.take_along_axis(offsets, np.abs(offsets).argmin(0)[None], 0)[0]
    to_rim = np.abs(offset) - radius
    ink = np.clip(0.5 - to_rim * detail, 0, 1)
    slope = -offset / radius * ink
    if markings.pupil:
        ink *= np.clip(0.5 + (np.abs(offset) - radius * markings.pupil) * detail, 0, 1)
    if face == "6" and markings.lettering is not None:
        ink = np.maximum(ink, cv2.resize(markings.lettering, ink.shape, interpolation=cv2.INTER_AREA))
    return np.dstack([ink, slope.real, slope.imag, to_rim]).astype(np.float32)


def _emblem(markings: Markings, detail: int) -> Floats:
    mask = markings.emblem
    if mask is None:
        mask = np.zeros((256, 256), np.float32)
        cv2.fillPoly(mask, [star_outline(128, 136, 127)], (1,))
    reach = round(markings.emblem_reach * detail)
    return np.pad(cv2.resize(mask, (2 * reach, 2 * reach), interpolation=cv2.INTER_AREA), detail - reach)
