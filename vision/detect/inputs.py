"""What the nets are shown and what their outputs mean. Training and reading both go through here."""

import math

import cv2
import numpy as np

from vision.arrays import Floats, Image

FACES = "123456*"

STRIDE = 4  # the locator gives one output for each square of this many pixels
TYPICAL_SIZE = 17  # the edge, in pixels, of the dice that the locator finds best; it knows 11 to 27
HEATMAP, OFFSET, LOG_SIZE, ROTATION = 0, slice(1, 3), 3, slice(4, 6)  # the locator's channels

PATCH = 40
PATCH_SPAN = 1.6  # a patch is this many dice wide
# The classifier's outputs. CLASSES is "no die", then FACES; SHIFT and LEAN are in edges, along the patch's axes.
CLASSES, COVERED, SHIFT, LOG_SCALE, LEAN = slice(0, 8), 8, slice(9, 11), 11, slice(12, 14)

# On a logarithmic scale a die in shadow has the same contrast as one under the lamp.
_LOGARITHM = (np.log((np.arange(256) + 16) / 96) * 1.5).astype(np.float32)


def locator_input(picture: Image) -> Floats:
    return cv2.LUT(picture, _LOGARITHM)


def cut_patch(picture: Image, x: float, y: float, size: float, angle: float, side: int = PATCH) -> Image:
    """Cut out a square patch round the die at x, y, rotated so that the die is upright."""
    step, middle = size * PATCH_SPAN / side, (side - 1) / 2
    cos, sin = step * math.cos(angle), step * math.sin(angle)
    transform = np.array([[cos, -sin, x - middle * (cos - sin)], [sin, cos, y - middle * (sin + cos)]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, transform, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def classifier_input(patches: Image) -> Floats:
    """Normalise each patch by the contrast on its face, so that neither the lamp nor the die's colour matters."""
    values = patches.astype(np.float32)
    for patch, scaled in zip(patches, values, strict=True):
        mean, spread = cv2.meanStdDev(patch[8:-8, 8:-8])
        scaled -= float(mean.mean())
        scaled *= 1 / (float(spread.mean()) + float(mean.std()) * 0.25 + 4)
    bounded: Floats = np.clip(values, -6, 6, out=values)
    return bounded
