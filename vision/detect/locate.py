"""Stage 2: the locator net gives the centre, size and angle of whatever looks like a die."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from vision.arrays import Image
from vision.detect.candidate import Candidate
from vision.detect.find_pips import Box
from vision.detect.inputs import HEAT, LOG_SIZE, OFFSET, STRIDE, TURN, TYPICAL_SIZE, locator_input
from vision.detect.net import Net

MOST_IN_A_BOX = 300
MOST_PIXELS_AT_ONCE = 200_000  # bounds the net's memory
OVERLAP = 24


def locate(net: Net, picture: Image, box: Box, scale: float, least_heat: float) -> Iterator[Candidate]:
    """`picture` is the frame at `scale`. The candidates are in pixels of the frame."""
    left, top, right, bottom = box
    strips = math.ceil((right - left) * (bottom - top) / MOST_PIXELS_AT_ONCE)
    height = max(math.ceil((bottom - top) / strips / 8) * 8, 2 * OVERLAP)
    for start in range(top, bottom, height):
        first, last = max(top, start - OVERLAP), min(bottom, start + height + OVERLAP)
        for x, y, size, angle, heat in _peaks(net, picture[first:last, left:right], least_heat):
            if start - STRIDE <= y + first < start + height + STRIDE:
                yield Candidate((x + left) / scale - 0.5, (y + first) / scale - 0.5, size / scale, angle, heat)


def _peaks(net: Net, picture: Image, least_heat: float) -> list[list[float]]:
    rows, columns = picture.shape[:2]
    padded = cv2.copyMakeBorder(picture, 0, -rows % 8, 0, -columns % 8, cv2.BORDER_REPLICATE)
    coarse = net(locator_input(padded)[None])[0]
    _, down, across = coarse.shape
    answers = coarse.reshape(-1, 2, 2, down, across).transpose(0, 3, 1, 4, 2).reshape(-1, 2 * down, 2 * across)
    heat = answers[HEAT]
    is_peak = (heat > math.log(least_heat / (1 - least_heat))) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8)))
    ys, xs = np.nonzero(is_peak)
    hottest = np.argsort(-heat[ys, xs])[:MOST_IN_A_BOX]
    ys, xs = ys[hottest], xs[hottest]
    found = answers[:, ys, xs]
    centres = (np.stack([xs, ys]) + 0.5 + found[OFFSET]) * STRIDE
    sizes = TYPICAL_SIZE * np.exp(np.clip(found[LOG_SIZE], -1, 1))
    angles = np.arctan2(*found[TURN][::-1]) / 4
    peaks: list[list[float]] = np.column_stack([*centres, sizes, angles, 1 / (1 + np.exp(-found[HEAT]))]).tolist()
    return peaks
