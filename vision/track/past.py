"""The table's last minute in small pictures, and what they say about how a die came to lie where it does.

No cup or hand is recognised. The table round a die is bare, since the die can be read. So whenever that ring last
looked as it does now but the die was not there, the place was bare; and whenever it looked otherwise, it was covered.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Image
from vision.track.bumps import Shift
from vision.track.limits import COVER_SECONDS, LYING_SECONDS

PICTURES, SECONDS_APART = 160, 0.3  # a still table adds none
_DIE = np.add.outer(np.linspace(-0.6, 0.6, 6), np.linspace(-0.6j, 0.6j, 6)).ravel()
_RING = np.outer([0.95, 1.2], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
_WAYS = np.exp(2j * np.pi * np.arange(60) / 60)
_RAYS = np.outer(_WAYS, np.linspace(3, 18, 13))  # as long as a hand and a forearm
ARM = 0.5  # the share of a ray that an arm fills; the rest of it may have the table's colour
ARM_LEAD = 0.1  # over any ray in another direction; with less, there may be two arms
ARM_TOLERANCE = 0.7  # skin can be very like wood
USUAL_SECONDS = 20.0  # no arm is in one place for most of so long
SHADOW = 0.3  # an arm's shadow changes the logarithm of a place's brightness by up to so much
SAME_BRIGHTNESS, SAME_COLOUR = 0.15, 0.07
SAME_TINT = 0.01  # of a whole ring, in which most of the noise averages out
# The share of the ring that must look the same. The rest may be under a hand, or in a die's shadow.
BARE, UNTOUCHED = 0.5, 0.75


@dataclass(frozen=True)
class Arrival:
    """How some dice came to their place."""

    was_uncovered: bool  # by something that had stood on them as long as a cup does
    down: float  # when they got there, or the time of the oldest picture if that was even earlier
    up: float  # when they came into view
    was_bare: bool = True  # before `down`, in some picture
    was_plain: bool = True  # what covered them looked quite unlike the table


class Past:
    def __init__(self, shape: tuple[int, ...], scale: float) -> None:
        self._scale = scale
        self._pictures = np.zeros((PICTURES, *shape), np.uint8)
        self._light = np.zeros((PICTURES, 3), np.float32)
        self._from, self._until = np.zeros(PICTURES), np.zeros(PICTURES)
        # From a place in the newest frame to that place in each picture.
        self._turn, self._offset = np.ones(PICTURES, complex), np.zeros(PICTURES, complex)
        self._added = 0
        self._has_changed = True
        self._newest: Image = self._pictures[0]
        self._newest_light: Floats = self._light[0]

    def add(self, picture: Image, now: float, has_changed: bool) -> None:
        self._newest, last = picture, (self._added - 1) % PICTURES
        self._newest_light, self._has_changed = _light(picture), self._has_changed or has_changed
        if not self._has_changed:
            self._until[last] = now
        elif not self._added or now - self._from[last] >= SECONDS_APART:
            at, self._added, self._has_changed = self._added % PICTURES, self._added + 1, False
            self._pictures[at], self._light[at] = picture, self._newest_light
            self._from[at], self._until[at], self._turn[at], self._offset[at] = now, now, 1, 0

    def follow(self, shift: Shift) -> None:
        self._turn /= shift.turn
        self._offset -= self._turn * shift.offset

    def has_left(self, place: complex, size: float, last_in_view: float) -> bool:
        """True if the table round a die that is no longer seen looks as it did, so that nothing can be covering it."""
        order = self._order()
        then = order[self._from[order] <= last_in_view][-1:]
        return bool((_likeness(self._difference(then, place + _RING * size)) >= UNTOUCHED).any())

    def arrival(
        self,
        dice: Sequence[complex],
        others: Sequence[complex],
        size: float,
        now: float,
        tolerance: float = 1,
        shown_until: float = -np.inf,
    ) -> Arrival:
        """How these neighbouring dice came to lie here. `others` are the places of all the dice in view.

        Up to `shown_until` a hand lay open here for the roll call, which does not make its dice lost ones.
        """
        order = self._order()
        ring = np.add.outer(dice, _RING * size).ravel()
        clearance = np.abs(np.subtract.outer(ring, [*dice, *others])).min(1)
        ring = ring[clearance >= min(0.9 * size, clearance.max())]
        is_there = self._is_there(order, np.add.outer(dice, _DIE * size).ravel())
        difference = self._difference(order, ring)
        is_bare = (_likeness(difference, tolerance) >= BARE) & ~is_there
        roughly = self._after_last_run(order, is_bare)
        first = self._after_last_run(order, _most_alike(difference, is_bare)) or roughly
        starts, ends = np.append(self._from[order], now), self._until[order]
        down = float(starts[first])
        up, was_uncovered, run = down, False, first
        for index in range(first + 1, len(order) + 1):
            if index == len(order) or is_there[index] != is_there[run]:
                lasted = ends[index - 1] - starts[run]
                if is_there[run] and lasted >= LYING_SECONDS and starts[run] > shown_until:
                    was_uncovered &= index == len(order)  # what covered it after that was no cup
                    break
                if not is_there[run] and (lasted >= COVER_SECONDS or not was_uncovered):
                    up, was_uncovered = float(starts[index]), lasted >= COVER_SECONDS
                run = index
        return Arrival(bool(was_uncovered), down, up, first > 0, first == roughly)

    def arm_at(self, place: complex, size: float, start: float, end: float) -> float | None:
        """The direction from that place of the arm that was most plainly over it in that time. None if none was.

        An arm is what fills a whole ray from the place, and is not usually there.
        """
        order, rays = self._order(), place + _RAYS * size
        during = order[(self._until[order] >= start) & (self._from[order] <= end)][::-1]
        times = np.linspace(max(end - USUAL_SECONDS, self._from[order[0]]), max(end, self._from[order[0]]), 15)
        usual = np.median(self._difference(order[self._from[order].searchsorted(times, "right") - 1], rays.ravel()), 0)
        rows, columns = np.array(self._pictures.shape[1:3]) / self._scale
        is_seen = (rays.real >= 0) & (rays.real < columns) & (rays.imag >= 0) & (rays.imag < rows)
        found = []
        for is_bare in _is_alike(self._difference(during, rays.ravel()) - usual, ARM_TOLERANCE):
            shares = (~is_bare.reshape(rays.shape) & is_seen).sum(1) / np.maximum(is_seen.sum(1), rays.shape[1] / 2)
            shares = (shares + np.roll(shares, 1) + np.roll(shares, -1)) / 3  # an arm is wider than one ray
            is_near = (_WAYS / _WAYS[shares.argmax()]).real > 0.8
            lead = shares.max() - shares[~is_near].max()
            if shares.max() >= ARM and lead > ARM_LEAD:
                found.append((lead, float(np.angle(_WAYS[is_near & (shares >= 0.85 * shares.max())].mean()))))
        return max(found)[1] if found else None

    def _order(self) -> np.ndarray:
        """The indices of the pictures, oldest first."""
        return np.arange(max(0, self._added - PICTURES), self._added) % PICTURES

    def _after_last_run(self, order: np.ndarray, is_bare: np.ndarray) -> int:
        """The index after the last bare pictures, or 0. A brief one alone may be of a cup that is half lifted."""
        lasts = (self._until - self._from)[order] >= SECONDS_APART
        return int(max(np.flatnonzero(is_bare & (lasts | np.append(False, is_bare[:-1]))), default=-1)) + 1

    def _is_there(self, order: np.ndarray, places: np.ndarray) -> np.ndarray:
        """For each picture, whether it has most of the pattern that is at these places now."""
        pattern = _logarithm(self._newest[self._pixels(places)]).var(0).mean()
        return np.square(self._difference(order, places)).mean((1, 2)) < pattern / 2

    def _difference(self, order: np.ndarray, places: np.ndarray) -> Floats:
        """Picture by place by channel: how it differed from now, allowing for the lamp and for a shadow."""
        then = np.outer(self._turn[order], places) + self._offset[order, None]
        before = self._pictures[(order[:, None], *self._pixels(then))] * (self._newest_light / self._light[order, None])
        difference = _logarithm(before) - _logarithm(self._newest[self._pixels(places)])
        return difference - np.clip(np.median(difference.mean(2), 1), -SHADOW, SHADOW)[:, None, None]

    def _pixels(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, columns = self._pictures.shape[1:3]
        scaled = places * self._scale
        return np.clip(scaled.imag.astype(int), 0, rows - 1), np.clip(scaled.real.astype(int), 0, columns - 1)


def _logarithm(values: Image | Floats) -> Floats:
    return np.log(values + np.float32(12))  # the offset keeps the noise of dark places small


def _likeness(difference: Floats, tolerance: float = 1) -> Floats:
    """For each picture, the share of the places that look as they do now."""
    return _is_alike(difference, tolerance).mean(1)


def _is_alike(difference: Floats, tolerance: float = 1) -> np.ndarray:
    brightness = difference.mean(2)
    colour = np.abs(difference - brightness[..., None]).max(2)
    return (np.abs(brightness) < SAME_BRIGHTNESS * tolerance) & (colour < SAME_COLOUR * tolerance)


def _most_alike(difference: Floats, is_alike: np.ndarray) -> np.ndarray:
    """The pictures with the nearest tint. A leather cup can be very like wood, but wood is more like itself."""
    if not is_alike.any():
        return is_alike
    colour = difference - difference.mean(2, keepdims=True)
    usual = np.median(colour, 1, keepdims=True)
    tint, scatter = np.abs(usual).max((1, 2)), np.median(np.abs(colour - usual)[is_alike])
    by_chance = 6 * scatter / np.sqrt(colour.shape[1])  # three standard errors of a median
    return is_alike & (tint <= tint[is_alike].min() + SAME_TINT + by_chance)


def _light(picture: Image) -> Floats:
    """The lamp's brightness and colour, as the table's usual one. Arms and cups cover too little to change that."""
    sample = cv2.blur(picture, (7, 7))[5::11, 5::11].reshape(-1, 3)
    return np.sort(sample, axis=0)[len(sample) // 2] + np.float32(1)
