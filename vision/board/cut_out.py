"""Cuts a taught board out of the camera's picture, so that nothing else on the table is stored with it."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from vision.arrays import Image
from vision.board.board import Board, Hsv
from vision.reading import Die

MARGIN = 1.25  # pitches round the fields' centres
EDGE = 0.5  # pitches; the fields' own print reaches so far, and beyond it a cup may stand
ON_A_FIELD = 0.4  # pitches; what looks like a die there is the field's own print


def cut_out(
    picture: Image, fields: Mapping[str, complex], bet_die: Hsv, dice: Iterable[Die], may_hide_a_roll: bool = False
) -> Board:
    """The board with a margin. What lies beyond that is blurred past reading, and so are the dice in the picture.

    If the table `may_hide_a_roll`, a die that was missed must not show either. The margin is then left blank.
    """
    whole = Board(picture, fields)
    margin = round(MARGIN * whole.pitch)
    centres = np.array([[place.real, place.imag] for place in fields.values()]).round().astype(np.int32)
    left, top = (int(edge) for edge in np.maximum(centres.min(axis=0) - margin, 0))
    right, bottom = centres.max(axis=0) + margin + 1
    part = picture[top:bottom, left:right]

    kept = np.zeros(part.shape[:2], np.uint8)
    hull = cv2.convexHull((centres - (left, top)).astype(np.int32))
    cv2.fillConvexPoly(kept, hull, (255,))
    cv2.polylines(kept, [hull], True, (255,), round(2 * EDGE * whole.pitch) if may_hide_a_roll else 2 * margin)
    for die in dice:
        if whole.fields_near(complex(die.x, die.y))[0][0] > ON_A_FIELD:
            cv2.circle(kept, (round(die.x - left), round(die.y - top)), round(die.size), (0,), -1)

    rows, columns = part.shape[:2]
    coarse = max(1, round(columns / margin)), max(1, round(rows / margin))
    blurred = cv2.resize(cv2.resize(part, coarse, interpolation=cv2.INTER_AREA), (columns, rows))
    if may_hide_a_roll:
        blurred[:] = cv2.mean(part, kept)[:3]
    soft = 2 * (margin // 8) + 1  # a hard edge would pass for a feature of the board
    share = np.minimum(cv2.blur(kept, (soft, soft)) / 127.5 - 1, kept).clip(0, 1).astype(np.float32)
    corner = complex(left, top)
    places = {name: place - corner for name, place in fields.items()}
    return Board(cv2.blendLinear(part, blurred, share, 1 - share), places, bet_die)
