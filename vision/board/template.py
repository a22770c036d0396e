"""A board's picture, cut out and scaled to one size, for comparing with frames."""

import cmath
from functools import cached_property

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.board.board import Board
from vision.board.features import Features, find_features

PITCH = 24  # pixels from one field to the next
MARGIN = 0.5  # pitches beyond the fields' centres that are surely still the board
SYMMETRIC = 0.2  # pitches: if a turn takes every field this near to another, only the print tells the two ways apart

_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 24)


def detail(grey: Image) -> Floats:
    """The print with the lamp taken out, and a little blurred so that the focus does not matter."""
    logarithm = cv2.LUT(cv2.GaussianBlur(grey, (3, 3), 0), _LOGARITHM)
    return logarithm - cv2.blur(logarithm, (PITCH // 2 + 1,) * 2)


def transformed(matrix: Floats, places: complex | np.ndarray) -> np.ndarray:
    """The places after a homography."""
    x, y, w = matrix @ np.stack([np.real(places), np.imag(places), np.ones(np.shape(places))])
    return (x + 1j * y) / w


def as_points(places: np.ndarray) -> Floats:
    return np.stack([places.real, places.imag], 1).astype(np.float32)


class Template:
    def __init__(self, board: Board) -> None:
        self.board = board
        centres, scale = np.array(list(board.fields.values())), PITCH / board.pitch
        corner = complex(centres.real.min(), centres.imag.min()) * scale - PITCH * (1 + 1j)
        self.from_board = np.array([[scale, 0, -corner.real], [0, scale, -corner.imag], [0, 0, 1]])
        self.centres = transformed(self.from_board, centres)
        self.size = round(self.centres.real.max()) + PITCH, round(self.centres.imag.max()) + PITCH
        grey = cv2.cvtColor(board.picture, cv2.COLOR_BGR2GRAY)
        smooth = cv2.GaussianBlur(grey, (0, 0), 0.4 / scale) if scale < 1 else grey
        self.grey = cv2.warpAffine(smooth, self.from_board[:2], self.size, borderMode=cv2.BORDER_REPLICATE)
        self.detail = detail(self.grey)
        self.outline = cv2.convexHull(as_points(self.centres))
        self.mask = np.zeros_like(self.grey)
        cv2.fillConvexPoly(self.mask, self.outline.round().astype(np.int32), (255,))
        cv2.polylines(self.mask, [self.outline.round().astype(np.int32)], True, (255,), round(2 * MARGIN * PITCH))

    @cached_property
    def features(self) -> Features:
        return find_features(self.grey, self.mask)

    @cached_property
    def neighbours(self) -> np.ndarray:
        """For each field, the indices of the two nearest."""
        return np.abs(np.subtract.outer(self.centres, self.centres)).argsort(1)[:, 1:3]

    @cached_property
    def corners(self) -> Floats:
        """Points of the print that can be followed."""
        found = cv2.goodFeaturesToTrack(self.grey, 60, 0.02, PITCH * 0.7, mask=self.mask)
        return np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)

    @cached_property
    def turns(self) -> list[Floats]:
        """The homographies that take the track onto itself, as half a turn does with most boards."""
        middle = self.centres.mean()
        ring = np.array(sorted(self.centres, key=lambda place: cmath.phase(place - middle)))
        turns = []
        for steps in range(1, len(ring)):
            turned = np.roll(ring, steps)
            matrix = cv2.findHomography(as_points(ring), as_points(turned))[0]
            if matrix is not None and np.abs(transformed(matrix, ring) - turned).max() < SYMMETRIC * PITCH:
                turns.append(matrix)
        return turns

    def likeness(self, seen: Floats) -> Floats:
        """For each field, how well the `detail` of a picture in this one's place correlates with its print."""
        left, top = (np.round(each - PITCH / 2).astype(int) for each in (self.centres.real, self.centres.imag))

        def sums(values: Floats) -> Floats:
            total = cv2.integral(values)
            right, bottom = left + PITCH, top + PITCH
            return total[bottom, right] - total[top, right] - total[bottom, left] + total[top, left]

        return sums(seen * self.detail) / np.sqrt(sums(seen * seen) * sums(self.detail * self.detail) + 1e-6)
