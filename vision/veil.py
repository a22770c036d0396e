"""Turns a frame into a picture of the table's large shapes, from which no die's face can be told.

It does not look for dice, since a die that it missed would show. And it does not just blur, since a blurred five is
still darker than a blurred one. Instead, every spot as small as a pip is given the colour of what surrounds it, and
then every spot as small as a die. docs/reference/secret-dice.md has the figures.
"""

import cv2
import numpy as np

from vision.arrays import Image

SIDE = 256  # the longer side of a veiled picture, in pixels
DICE_ACROSS = 20  # if fewer dice fill that side, a die is more than a spot; a board alone is about 15 wide
STEP = 24  # each colour channel is rounded to steps of so many levels
PIP_AREA, DIE_AREA = 35, 170  # in those pixels; a cup on a large table is only a little larger than the second
SMOOTHING = 11  # a die that touches something large of its own colour is no spot, but this median takes the bulge off


def veiled(frame: Image, die_size: float = 1) -> Image:
    """A small picture with the table, the board, cups and arms as flat patches of colour.

    It hides dice of up to a twentieth of the frame's longer side, or up to `die_size` pixels if that is more.
    """
    scale = SIDE / max(*frame.shape[:2], DICE_ACROSS * die_size)
    size = max(1, round(frame.shape[1] * scale)), max(1, round(frame.shape[0] * scale))
    steps = cv2.resize(frame, size, interpolation=cv2.INTER_AREA) // STEP
    levelled = cv2.merge([_levelled(channel) for channel in cv2.split(steps)])
    return cv2.medianBlur(levelled, SMOOTHING) * np.uint8(STEP) + np.uint8(STEP // 2)


def _levelled(channel: Image) -> Image:
    # Pips of both kinds go first. Otherwise a dark die's body would be filled from its light pips.
    channel = _without_dark_spots(_without_light_spots(channel, PIP_AREA), PIP_AREA)
    return _without_light_spots(_without_dark_spots(channel, DIE_AREA), DIE_AREA)


def _without_dark_spots(channel: Image, area: int) -> Image:
    return 255 - _without_light_spots(255 - channel, area)


def _without_light_spots(channel: Image, area: int) -> Image:
    """Lowers each light spot of up to that area to the level round it. This is known as an area opening."""
    levelled = np.full_like(channel, channel.min())
    for level in range(int(channel.min()), int(channel.max())):
        _, patches, stats, _ = cv2.connectedComponentsWithStats((channel > level).view(np.uint8), connectivity=4)
        is_large = stats[:, cv2.CC_STAT_AREA] > area
        is_large[0] = False  # that is the rest of the picture
        levelled += is_large.take(np.asarray(patches, np.int32))
    return levelled
