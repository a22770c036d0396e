"""Pictures of what the reader saw, and of each stage on the way."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Image
from vision.detect.candidate import Candidate
from vision.detect.find_pips import Box
from vision.detect.pyramid import Pyramid
from vision.reading import Question, Reading

GREEN, ORANGE, GREY, BLUE, WHITE, BLACK = (
    (60, 200, 0),
    (0, 140, 255),
    (170, 170, 170),
    (255, 140, 0),
    (255,) * 3,
    (0,) * 3,
)
MAX_SIDE = 2400
CELL, CELLS_IN_A_ROW = 112, 10
DrawColour = tuple[int, ...]


def reading(frame: Image, read: Reading, question: Question) -> Image:
    """The frame with each die ringed: green if counted, orange with "?" if doubtful, grey with "-" if left out."""
    picture, scale = _canvas(frame)
    for polygon in question.ignore:
        cv2.polylines(picture, [np.clip(np.array(polygon) * scale, -1e5, 1e5).astype(np.int32)], True, BLUE, 2)
    for die in read.left_out:
        _draw_ring(picture, die.x * scale, die.y * scale, die.size * scale, "-", GREY)
    for die in read.dice + read.faint:
        label, colour = (f"{die.face}?", ORANGE) if die.doubt else (die.face, GREEN)
        _draw_ring(picture, die.x * scale, die.y * scale, die.size * scale, label, colour)
    summary = f"{len(read.dice)} dice, " + ("sure" if read.sure else f"unsure: {read.reason}")
    height = max(picture.shape[1] / 70, 9)
    _draw_text(picture, summary, (6, round(height * 1.6)), height, WHITE)
    return picture


def pips(picture: Image, mask: Image, boxes: Sequence[Box]) -> Image:
    marked = picture // 2
    marked[mask > 0] = ORANGE
    for left, top, right, bottom in boxes:
        cv2.rectangle(marked, (left, top), (right - 1, bottom - 1), GREEN)
    return marked


def candidates(frame: Image, found: Sequence[Candidate]) -> Image:
    picture, scale = _canvas(frame)
    for each in found:
        colour = GREEN if each.classifier_score > 0.5 else GREY
        _draw_ring(picture, each.x * scale, each.y * scale, each.size * scale, f"{each.locator_score:.0%}", colour)
    return picture


def faces(pyramid: Pyramid, dice: Sequence[Candidate]) -> Image:
    patches = [pyramid.patch(die.x, die.y, die.size, die.angle) for die in dice]
    return _contact_sheet(patches, [f"{die.face} {die.face_probability:.0%} {die.die_score:.0%}" for die in dice])


def pip_counts(dice: Sequence[Candidate], ink_masks: Sequence[Image]) -> Image:
    return _contact_sheet(
        [cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR) for mask in ink_masks], [die.pips or "?" for die in dice]
    )


def _canvas(frame: Image) -> tuple[Image, float]:
    scale = min(1, MAX_SIDE / max(frame.shape[:2]))
    size = [max(1, round(length * scale)) for length in frame.shape[1::-1]]
    return cv2.resize(frame, size, interpolation=cv2.INTER_AREA), scale


def _draw_ring(picture: Image, x: float, y: float, size: float, label: str, colour: DrawColour) -> None:
    cv2.circle(picture, (round(x), round(y)), round(size * 0.62), colour, max(1, round(size / 22)), cv2.LINE_AA)
    _draw_text(picture, label, (round(x + size * 0.3), round(y - size * 0.4)), max(size * 0.33, 9), colour)


def _draw_text(picture: Image, text: str, corner: tuple[int, int], height: float, colour: DrawColour) -> None:
    font, weight = cv2.FONT_HERSHEY_SIMPLEX, max(1, round(height / 12))
    (width, tall), below = cv2.getTextSize(text, font, height / 22, weight)
    cv2.rectangle(picture, (corner[0], corner[1] - tall - 1), (corner[0] + width, corner[1] + below // 2), BLACK, -1)
    cv2.putText(picture, text, corner, font, height / 22, colour, weight, cv2.LINE_AA)


def _contact_sheet(pictures: Sequence[Image], labels: Sequence[str]) -> Image:
    sheet = np.zeros((CELL * max(1, -(-len(pictures) // CELLS_IN_A_ROW)), CELL * CELLS_IN_A_ROW, 3), np.uint8)
    for index, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
        top, left = (CELL * place for place in divmod(index, CELLS_IN_A_ROW))
        sheet[top : top + CELL - 16, left : left + CELL - 16] = cv2.resize(picture, (CELL - 16, CELL - 16))
        _draw_text(sheet, label, (left, top + CELL - 4), 9, WHITE)
    return sheet
