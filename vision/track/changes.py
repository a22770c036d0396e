"""Which parts of the picture are worth reading: those that have changed since they were read, and are still again."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.arrays import Image
from vision.detect.find_pips import Box
from vision.track.bumps import Shift

_LOGARITHM = (100 * np.log((np.arange(256) + 24) / 24)).astype(np.uint8)
# By how many per cent the brightness round a place must differ, on average and beyond the noise. A dim die makes 8.
DIFFERENT = 3
DETAIL = 5  # the same, between a place and its surroundings
SHAKE = 0.5  # of the contrast at a place
CALM_EVERY = 5  # frames: a calm picture is compared with what was read only this often, and so is the usual one
SAME_LOOK = 0.35  # how much a die's look may differ, as a share of its contrast


def _detail(grey: Image) -> Image:
    """Brightness relative to the surroundings, which neither a new lamp nor a flickering one changes."""
    logarithm = cv2.LUT(grey, _LOGARITHM)
    return cv2.addWeighted(logarithm, 1, cv2.blur(logarithm, (9, 9)), -1, 128)


def _difference(one: Image, other: Image, side: int) -> Image:
    return cv2.blur(cv2.absdiff(one, other), (side, side))


def _above(values: Image, threshold: float) -> Image:
    return cv2.threshold(values, threshold, 255, cv2.THRESH_BINARY)[1]


class Changes:
    """Follows a small grey picture, `scale` times the frame's size. Its methods take and give pixels of the frame."""

    def __init__(self, grey: Image, scale: float) -> None:
        self._scale = scale
        self._detail = self._before = _detail(grey)
        self._as_read = np.zeros_like(grey)
        # What each place has mostly looked like when it was read, and by how many votes that look is ahead.
        self._usual, self._lead = np.zeros_like(grey), np.zeros_like(grey)
        self._flat = np.full_like(grey, 128)
        self._busy = self._changed = self._has_detail = self._unusual = np.full_like(grey, 255)
        self._frames, self._has_news = 0, True
        self._side, self._noise, self._threshold = 1, 1.0, float(DIFFERENT)

    def update(self, grey: Image, die_size: float) -> None:
        self._before, self._detail = self._detail, _detail(grey)
        self._side, self._frames = max(3, round(die_size * self._scale)) | 1, self._frames + 1
        had_movement = self.has_movement
        self._find_movement(_difference(self._detail, self._before, self._side))
        self._has_news = had_movement or self.has_movement or self._frames % CALM_EVERY == 0
        if self._has_news:
            self._has_detail = _above(_difference(self._detail, self._flat, 7), DETAIL)
            self._changed = self._differs(self._detail, self._as_read)

    def follow(self, shift: Shift) -> None:
        """Allows for the camera's movement since the frame before."""
        small = shift.scaled(self._scale)
        self._before, self._as_read = small.warp(self._before), small.warp(self._as_read)
        self._usual = small.warp(self._usual)
        # An edge never lies quite where it lay, so places with much detail may differ more.
        movement, contrast = (_difference(self._detail, other, self._side) for other in (self._before, self._flat))
        self._find_movement(cv2.addWeighted(movement, 1, contrast, -SHAKE, 0))
        self._changed = self._differs(self._detail, self._as_read)

    @property
    def has_movement(self) -> bool:
        return cv2.countNonZero(self._busy) > 0

    @property
    def is_mostly_busy(self) -> bool:
        """True if most of what has any detail is moving, as it is when the camera is bumped."""
        return 2 * cv2.countNonZero(cv2.min(self._busy, self._has_detail)) > cv2.countNonZero(self._has_detail)

    def is_still(self, place: complex) -> bool:
        return not self._at(self._busy, place)

    def is_as_read(self, place: complex) -> bool:
        return not self._at(self._changed, place)

    def is_unusual(self, place: complex) -> bool:
        return self._at(self._unusual, place)

    def forget_usual(self, place: complex) -> None:
        """Whatever is next seen round that place is read, however long it has lain there before."""
        column, row, side = int(place.real * self._scale), int(place.imag * self._scale), 2 * self._side
        near = np.s_[max(0, row - side) : row + side, max(0, column - side) : column + side]
        self._usual[near], self._lead[near] = 0, 3

    def look_at(self, place: complex) -> Image:
        """A die's worth of the picture, by which it can be known again with no reading."""
        centre = (place.real + 0.5) * self._scale - 0.5, (place.imag + 0.5) * self._scale - 0.5
        return cv2.getRectSubPix(self._detail, (self._side, self._side), centre)

    def looks_like(self, place: complex, look: Image) -> bool:
        now = self.look_at(place)
        return now.shape == look.shape and cv2.norm(now, look) < SAME_LOOK * cv2.norm(look, np.full_like(look, 128))

    def take_boxes(self, also: Iterable[complex]) -> list[Box]:
        """The boxes to read now, which include these places if they are still. They then count as read."""
        due = cv2.subtract(self._changed, self._busy) if self._has_news else np.zeros_like(self._busy)
        if cv2.countNonZero(due):
            is_new = self._unusual = self._differs(self._detail, self._usual)  # most often, an arm has merely left
            plain = cv2.subtract(due, cv2.min(is_new, self._widened(self._has_detail)))  # as sleeves and shadows are
            due = cv2.erode(cv2.min(due, is_new), np.ones((self._side // 2 + 1,) * 2, np.uint8))  # a sliver can wait
            due = cv2.min(due, self._has_detail)
            read = cv2.subtract(cv2.max(self._widened(due), plain), self._busy)
            self._as_read = cv2.copyTo(self._detail, read, self._as_read)
            self._changed = self._differs(self._detail, self._as_read)
        if self._frames % CALM_EVERY == 0:
            self._vote_for_usual()
        for place in filter(self.is_still, also):
            due[int(place.imag * self._scale), int(place.real * self._scale)] = 255
        if not cv2.countNonZero(due):
            return []
        outlines = cv2.findContours(self._widened(due), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        step = round(1 / self._scale)
        boxes = map(cv2.boundingRect, outlines)
        return [(x * step, y * step, (x + width) * step, (y + height) * step) for x, y, width, height in boxes]

    def _widened(self, mask: Image) -> Image:
        return cv2.dilate(mask, np.ones((self._side + 2,) * 2, np.uint8))

    def _vote_for_usual(self) -> None:
        """Boyer and Moore's majority vote, for each pixel."""
        self._usual = cv2.copyTo(self._as_read, (self._lead == 0).view(np.uint8), self._usual)
        differs = self._differs(self._as_read, self._usual) & 1
        self._lead = cv2.subtract(cv2.add(self._lead, differs ^ 1), differs)

    def _find_movement(self, movement: Image) -> None:
        self._threshold = DIFFERENT + 1.5 * self._noise
        self._busy = _above(movement, self._threshold)
        # Slowly, and from the stiller half of the picture, so that no movement passes for noise.
        self._noise += 0.1 * (min(float(np.median(movement[::16, ::16])), self._noise + 1) - self._noise)

    def _differs(self, one: Image, other: Image) -> Image:
        return _above(_difference(one, other, self._side), self._threshold)

    def _at(self, mask: Image, place: complex) -> bool:
        """The mask at that place. It is set everywhere outside the picture."""
        column, row = int(place.real * self._scale), int(place.imag * self._scale)
        return not (0 <= row < mask.shape[0] and 0 <= column < mask.shape[1]) or bool(mask[row, column])
