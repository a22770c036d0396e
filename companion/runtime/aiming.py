"""What may leave the referee of each frame while the camera is aimed: a picture for phones, and advice about it."""

from collections.abc import Sequence

from companion.game.camera_tasks import Aiming
from companion.game.reports import AimingAdvice
from companion.runtime.sketch import sketch_of
from vision.arrays import Image
from vision.board.board import Board
from vision.checkup.findings import Cause
from vision.checkup.table_check import TableCheck
from vision.detect.tops import TopReader
from vision.veil import veiled

ASKS_FOR_DICE = (Cause.NO_DICE, Cause.SEAT_OUT_OF_VIEW)


class Aimer:
    """For one pause of the game."""

    def __init__(self, reader: TopReader) -> None:
        self._check = TableCheck(reader)
        self._largest_die = 1  # in pixels

    def see(self, task: Aiming, frame: Image, now: float, boards: Sequence[Board]) -> tuple[Image, AimingAdvice]:
        found = self._check.see(frame, now, boards, task.seats, "star" if task.dice == "star" else "pips")
        causes, size = tuple(each.cause for each in found.findings), (frame.shape[1], frame.shape[0])
        if task.is_veiled:
            self._largest_die = max(self._largest_die, found.die_pixels or 1)
            picture = veiled(frame, self._largest_die)
            # Only a trial asks players to uncover dice. In a game, they should stay under their cups.
            causes = tuple(cause for cause in causes if task.seats or cause not in ASKS_FOR_DICE)
            return picture, AimingAdvice(causes, 0, None, size, sketch_of(picture, ()), (), (), found.board, True)
        marks = tuple((each.cause, box) for each in found.findings for box in each.boxes)
        sketch = sketch_of(frame, found.hands)
        return frame, AimingAdvice(causes, found.dice, found.die_pixels, size, sketch, marks, found.hands, found.board)
