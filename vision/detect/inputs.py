"""What the nets are shown and what their outputs mean. Training and reading both go through here."""

import math

import cv2
import numpy as np

from vision.arrays import Floats, Image

FACES = "123456*"

STRIDE = 4  # the locator gives one output for each square of this many pixels
TYPICAL_SIZE = 17  # the edge, in pixels, of the dice that the locator finds best; it knows 11 to 27
HEATMAP, OFFSET, LOG_SIZE, ROTATION = 0, slice(1, 3), 3, slice(4, 6)  # the locator's channels

# The top finder sees a tile of the table as from straight above, turned so that the dice's sides show below their tops.
TILE, TILE_DIE = 96, 16  # pixels: the tile's side, and a die's edge in it
TOP_LEAN, TOP_FACES = slice(6, 8), slice(8, 15)  # its channels after the locator's

# The scout sees a square of a small picture, in which a die has from 4.5 to 16 pixels, and says where dice may be.
WINDOW, WINDOW_DICE = 64, (4.5, 16)

PATCH = 40
PATCH_SPAN = 1.6  # a patch is this many dice wide
# The classifier's outputs. CLASSES is "no die", then FACES; SHIFT and LEAN are in edges, along the patch's axes.
# IS_SIDE is the logit that the face is one of a die's sides, and not its top.
CLASSES, COVERED, SHIFT, LOG_SCALE, LEAN, IS_SIDE = slice(0, 8), 8, slice(9, 11), 11, slice(12, 14), 14

# On a logarithmic scale a die in shadow has the same contrast as one under the lamp.
_LOGARITHM = (np.log((np.arange(256) + 16) / 96) * 1.5).astype(np.float32)
_DOUBLE_HUE = 2 * np.eye(3, dtype=np.float32) - 1 / 3


def locator_input(picture: Image) -> Floats:
    return cv2.LUT(picture, _LOGARITHM)


def cut_square(picture: Image, x: float, y: float, width: float, angle: float, side: int) -> Image:
    """Cut out the square of that centre, width and angle, as an upright picture `side` pixels wide."""
    step, middle = width / side, (side - 1) / 2
    cos, sin = step * math.cos(angle), step * math.sin(angle)
    transform = np.array([[cos, -sin, x - middle * (cos - sin)], [sin, cos, y - middle * (sin + cos)]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, transform, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def cut_patch(picture: Image, x: float, y: float, size: float, angle: float) -> Image:
    """Cut out what the classifier sees of a die."""
    return cut_square(picture, x, y, size * PATCH_SPAN, angle, PATCH)


def upright_angle(angle: float) -> float:
    """Of a square's four angles, the one nearest to 0. A patch cut at it has the die's sides at the bottom."""
    return math.remainder(angle, math.pi / 2)


def classifier_input(patches: Image) -> Floats:
    """Each patch as its difference from the face's mean colour, scaled by the face's contrast.

    So neither the lamp nor the die's colour matters. Differences in hue count double, for red pips on a black die.
    """
    measures = np.array([cv2.meanStdDev(patch[8:-8, 8:-8]) for patch in patches], np.float32)[..., 0]
    means, contrasts = measures[:, 0, :, None], np.sqrt(np.square(measures[:, 1]).mean(1))
    gains = _DOUBLE_HUE / (contrasts + 2.5).reshape(-1, 1, 1)
    values = patches.astype(np.float32)
    for patch, transform in zip(values, np.concatenate([gains, -gains @ means], 2), strict=True):
        cv2.transform(patch, transform, patch)
    bounded: Floats = np.clip(values, -7, 7, out=values)
    return bounded
