"""Stage 4: counts pips with OpenCV alone, as a check that is independent of the classifier."""

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.detect.candidate import Candidate
from vision.detect.inputs import PATCH_SPAN
from vision.detect.pyramid import Pyramid

SIDE = 56
_BORDER = round(SIDE * (1 - 0.92 / PATCH_SPAN) / 2)
_FACE = SIDE - 2 * _BORDER
_AXIS = np.abs(np.linspace(-1, 1, _FACE))
_ON_FACE = _AXIS[:, None] ** 4 + _AXIS[None, :] ** 4 < 0.8  # without the corners, which may be rounded off
_AWAY_FROM_EMBLEM = _ON_FACE & (np.hypot(_AXIS[:, None], _AXIS[None, :]) > 0.62)
_AMONG_PIPS = np.maximum(_AXIS[:, None], _AXIS[None, :]) < 0.65
MIN_CONTRAST, SMALLEST_PIP = 28, 12


def crop_face(pyramid: Pyramid, candidate: Candidate) -> Image:
    patch = pyramid.patch(candidate.x, candidate.y, candidate.size, candidate.angle, SIDE)
    return patch[_BORDER:-_BORDER, _BORDER:-_BORDER]


def _median(pixels: Image) -> Image:
    return np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2]


def body_colour(face: Image) -> Image:
    return _median(face[_AWAY_FROM_EMBLEM])


def matches_cloth(pyramid: Pyramid, candidate: Candidate, body: Image) -> bool:
    """True if the candidate's body has the colour of the cloth round it, allowing for shade."""
    surroundings = pyramid.patch(candidate.x, candidate.y, candidate.size * 5, 0, 12).reshape(-1, 3)
    cloth = _median(surroundings).astype(float)
    shade = (float(body.sum()) + 1) / (cloth.sum() + 1)
    return 0.55 < shade < 1.2 and bool(np.abs(body - cloth * shade).max() < 0.12 * body.max())


def hue_saturation_value(colour: Image) -> tuple[float, float, float]:
    hue, saturation, value = cv2.cvtColor(colour[None, None].astype(np.float32) / 255, cv2.COLOR_BGR2HSV)[0, 0].tolist()
    return hue, saturation, value


def ink_mask(face: Image, body: Image) -> tuple[Image, int]:
    """Return a mask of the face's markings, and their contrast with the body.

    A marking is whatever differs from the body's colour, whether darker, lighter or only in hue.
    """
    difference = cv2.transform(cv2.absdiff(face, np.full_like(face, body)), np.full((1, 3), 0.45))
    threshold = max(int(difference[_ON_FACE].max()) * 0.5, MIN_CONTRAST)
    contrast = np.sort(difference[_AMONG_PIPS], kind="stable")[-SMALLEST_PIP]
    return (difference > threshold).astype(np.uint8) * 255, int(contrast)


def count_pips(ink: Image) -> str | None:
    """The face, "1" to "6", that an ink mask shows. None unless its spots are clearly pips."""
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
    return str(len(spots)) if are_pips and _is_pip_layout(places) else None


def _is_pip_layout(places: Floats) -> bool:
    """True if the spots are centred and look the same after half a turn, as the pips of every face do."""
    middle = places.mean()
    mirrored = np.abs(places[:, None] + places[None, :] - 2 * middle).min(1)
    return bool(abs(middle) < 0.2 and mirrored.max() < 0.2)
