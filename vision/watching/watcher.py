"""Watches a table through a stream of frames. It is told the time, and has neither a thread nor a camera."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

from vision.arrays import Image
from vision.detect.reader import Reader
from vision.reading import Die, Polygon, Problem, Question, Reading
from vision.watching.open_dice import OpenDice
from vision.watching.stillness import Stillness

Capture = Callable[[], Image]
SURVEY_AGAIN_SECONDS, WATCH_AGAIN_SECONDS = 6.0, 1.0


class Watcher:
    """For one stretch of a round: call either `survey` or `watch` with each new preview."""

    def __init__(
        self, reader: Reader, question: Question, board: Polygon = (), open_dice: OpenDice | None = None
    ) -> None:
        """`board` is in fractions of the picture. Without `open_dice`, every die in view counts."""
        self.size_hint = question.size_hint
        self._reader, self._question, self._board, self._open_dice = reader, question, board, open_dice
        self._surveying, self._watching = Stillness(SURVEY_AGAIN_SECONDS), Stillness(WATCH_AGAIN_SECONDS)
        self._disputed: tuple[int, Die] | None = None  # since which movement, and the die

    def survey(self, preview: Image, capture: Capture, now: float) -> None:
        if self._open_dice and self._surveying.is_due(preview, now):
            frame = capture()
            self._open_dice.note(self._reader.read(frame, replace(self._asking(frame), expect=None)), now)

    def watch(self, preview: Image, capture: Capture, now: float) -> tuple[Reading, Image] | None:
        """Sure only if two frames agree on every die, and no two have disagreed since the last movement."""
        if not self._watching.is_due(preview, now):
            return None
        frame = capture()
        first = self._read(frame, now)
        if not first.sure:
            return first, frame
        frame = capture()
        second = self._read(frame, now)
        if not second.sure:
            return second, frame
        if changed := next((die for die in second.dice if not any(map(die.is_unmoved, first.dice))), None):
            self._disputed = self._watching.movements, changed
        if self._disputed and self._disputed[0] == self._watching.movements:
            about = self._disputed[1]
            dice = tuple(replace(die, doubt=Problem.UNCLEAR) if die.lies_at(about) else die for die in second.dice)
            return replace(second, dice=dice, problem=Problem.UNCLEAR, where=(about.x, about.y)), frame
        return second, frame

    def _asking(self, frame: Image) -> Question:
        height, width = frame.shape[:2]
        board = tuple((x * width, y * height) for x, y in self._board)
        return replace(self._question, ignore=(board,) if board else (), size_hint=self.size_hint)

    def _read(self, frame: Image, now: float) -> Reading:
        question = self._asking(frame)
        if self._open_dice:
            question = replace(
                question, out_of_play=self._open_dice.out_of_play(), background=self._open_dice.background
            )
        reading = self._reader.read(frame, question)
        if reading.sure:
            self.size_hint = median(die.size for die in reading.dice)
        return self._open_dice.check(reading, question, now) if self._open_dice else reading
