"""Stage 4: a second opinion that owes nothing to the classifier. It answers only where the pips are plain to see."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.candidate import Candidate
from vision.detect.inputs import SPAN
from vision.detect.pyramid import Pyramid

SIDE = 56
_BORDER = round(SIDE * (1 - 0.92 / SPAN) / 2)
_FACE = SIDE - 2 * _BORDER
_AXIS = np.abs(np.linspace(-1, 1, _FACE))
_ON_FACE = _AXIS[:, None] ** 4 + _AXIS[None, :] ** 4 < 0.8  # without the corners, which may be rounded off
_AWAY_FROM_EMBLEM = _ON_FACE & (np.hypot(_AXIS[:, None], _AXIS[None, :]) > 0.62)
_AMONG_PIPS = np.maximum(_AXIS[:, None], _AXIS[None, :]) < 0.65
LEAST_CONTRAST, SMALLEST_PIP = 28, 12


def face_picture(pyramid: Pyramid, candidate: Candidate) -> Image:
    patch = pyramid.patch(candidate.x, candidate.y, candidate.size, candidate.angle, SIDE)
    return patch[_BORDER:-_BORDER, _BORDER:-_BORDER]


def _median(pixels: Image) -> Image:
    return np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2]


def body_colour(face: Image) -> Image:
    return _median(face[_AWAY_FROM_EMBLEM])


def blends_in(pyramid: Pyramid, candidate: Candidate, body: Image) -> bool:
    surroundings = pyramid.patch(candidate.x, candidate.y, candidate.size * 5, 0, 12).reshape(-1, 3)
    cloth = _median(surroundings).astype(float)
    shade = (float(body.sum()) + 1) / (cloth.sum() + 1)
    return 0.55 < shade < 1.2 and bool(np.abs(body - cloth * shade).max() < 0.12 * body.max())


def hue_saturation_value(colour: Image) -> tuple[float, float, float]:
    hue, saturation, value = cv2.cvtColor(colour[None, None].astype(np.float32) / 255, cv2.COLOR_BGR2HSV)[0, 0].tolist()
    return hue, saturation, value


def ink_mask(face: Image, body: Image) -> tuple[Image, int]:
    """Whatever differs from the body, whether darker, lighter or only in hue, and how much the pips differ."""
    difference = cv2.transform(cv2.absdiff(face, np.full_like(face, body)), np.full((1, 3), 0.45))
    least = max(int(difference[_ON_FACE].max()) * 0.5, LEAST_CONTRAST)
    contrast = np.sort(difference[_AMONG_PIPS], kind="stable")[-SMALLEST_PIP]
    return (difference > least).astype(np.uint8) * 255, int(contrast)


def count_pips(ink: Image) -> str | None:
    _, _, stats, centres = cv2.connectedComponentsWithStats(ink, connectivity=4)
    spots = [
        (
            area,
            complex(x, y) / (_FACE - 1) * 2 - (1 + 1j),
            min(width, height) / max(width, height),
            area / width / height,
        )
        for (_, _, width, height, area), (x, y) in zip(stats[1:].tolist(), centres[1:].tolist(), strict=True)
        if area >= 5 and max(abs(x / (_FACE - 1) - 0.5), abs(y / (_FACE - 1) - 0.5)) < 0.39
    ]
    if not 1 <= len(spots) <= 6:
        return None
    areas, places, squareness, fullness = (np.array(column) for column in zip(*spots, strict=True))
    are_pips = areas.min() > 0.45 * areas.max() and squareness.min() > 0.6 and fullness.min() > 0.62
    return str(len(spots)) if are_pips and _is_a_layout(places) else None


def _is_a_layout(places: Floats) -> bool:
    """Every face is centred, and looks the same after half a turn."""
    middle = places.mean()
    mirrored = np.abs(places[:, None] + places[None, :] - 2 * middle).min(1)
    return bool(abs(middle) < 0.2 and mirrored.max() < 0.2)
