"""Stage 2: the locator net gives the centre, size and angle of whatever looks like a die."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from vision.arrays import Image
from vision.detect.candidate import Candidate
from vision.detect.find_pips import Box
from vision.detect.inputs import HEATMAP, LOG_SIZE, OFFSET, ROTATION, STRIDE, TYPICAL_SIZE, locator_input
from vision.detect.net import Net

MAX_PEAKS = 300
MAX_PIXELS_AT_ONCE = 200_000  # bounds the net's memory
OVERLAP = 24


def locate(net: Net, picture: Image, box: Box, scale: float, min_score: float) -> Iterator[Candidate]:
    """Yield the candidates inside `box`, in pixels of the frame. `picture` is the frame at `scale`."""
    left, top, right, bottom = box
    strips = math.ceil((right - left) * (bottom - top) / MAX_PIXELS_AT_ONCE)
    height = max(math.ceil((bottom - top) / strips / 8) * 8, 2 * OVERLAP)
    for start in range(top, bottom, height):
        first, last = max(top, start - OVERLAP), min(bottom, start + height + OVERLAP)
        for x, y, size, angle, score in _peaks(net, picture[first:last, left:right], min_score):
            if start - STRIDE <= y + first < start + height + STRIDE:
                yield Candidate((x + left) / scale - 0.5, (y + first) / scale - 0.5, size / scale, angle, score)


def _peaks(net: Net, picture: Image, min_score: float) -> list[list[float]]:
    """Run the net, and return x, y, size, angle and score for each peak of its heatmap."""
    rows, columns = picture.shape[:2]
    padded = cv2.copyMakeBorder(picture, 0, -rows % 8, 0, -columns % 8, cv2.BORDER_REPLICATE)
    coarse = net(locator_input(padded)[None])[0]
    _, down, across = coarse.shape
    outputs = coarse.reshape(-1, 2, 2, down, across).transpose(0, 3, 1, 4, 2).reshape(-1, 2 * down, 2 * across)
    heatmap = outputs[HEATMAP]
    is_peak = (heatmap > math.log(min_score / (1 - min_score))) & (
        heatmap >= cv2.dilate(heatmap, np.ones((3, 3), np.uint8))
    )
    ys, xs = np.nonzero(is_peak)
    strongest = np.argsort(-heatmap[ys, xs])[:MAX_PEAKS]
    ys, xs = ys[strongest], xs[strongest]
    found = outputs[:, ys, xs]
    centres = (np.stack([xs, ys]) + 0.5 + found[OFFSET]) * STRIDE
    sizes = TYPICAL_SIZE * np.exp(np.clip(found[LOG_SIZE], -1, 1))
    angles = np.arctan2(*found[ROTATION][::-1]) / 4
    peaks: list[list[float]] = np.column_stack([*centres, sizes, angles, 1 / (1 + np.exp(-found[HEATMAP]))]).tolist()
    return peaks
