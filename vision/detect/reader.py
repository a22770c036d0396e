"""From a frame to a `Reading`, in five stages. docs/reading.md describes the method."""

import math
from dataclasses import replace
from functools import cache
from pathlib import Path

from vision.arrays import Image
from vision.detect import annotate
from vision.detect.candidate import Candidate
from vision.detect.conditions import poor_conditions
from vision.detect.count_pips import blends_in, body_colour, count_pips, face_picture, hue_saturation_value, ink_mask
from vision.detect.judge import dice_among, judge, weak_among
from vision.detect.net import WEIGHTS, Net
from vision.detect.pyramid import Pyramid
from vision.detect.reasons import reason
from vision.detect.search import Search
from vision.detect.trace import Trace
from vision.reading import Problem, Question, Reading

VAGUE_PROBLEMS = (Problem.NO_DICE, Problem.TOO_FEW, Problem.UNCLEAR, Problem.CROWDED)
HINT_TOLERANCE = 0.2


class Reader:
    """Holds the two nets. Not for two threads at once."""

    def __init__(self, weights: Path = WEIGHTS, second_opinion: bool = True) -> None:
        self._nets = Net(weights / "locator.onnx"), Net(weights / "classifier.onnx")
        self._second_opinion = second_opinion

    def read(self, frame: Image, question: Question, trace: Trace | None = None) -> Reading:
        """`frame` is 8-bit BGR."""
        trace, pyramid = trace or Trace(), Pyramid(frame)
        search = Search(*self._nets, pyramid, question, trace)
        if hint := question.size_hint:
            search.look_for_size(hint)
        if not hint or abs(math.log((search.plain_size(1) or 1) / hint)) > HINT_TOLERANCE:
            search = Search(*self._nets, pyramid, question, trace)
            search.look_at_every_size()
        reading = self._judge(search, question, trace)
        # Without a number to check against, nothing else would show that a die was missed.
        if (question.expect is None or not reading.sure) and not search.is_overrun:
            search.look_carefully()
            reading = self._judge(search, question, trace)
        if reading.problem in VAGUE_PROBLEMS:
            reading = _blaming_conditions(reading, pyramid)
        trace.picture("2-candidates", lambda: annotate.candidates(frame, search.candidates))
        return replace(reading, reason=reason(reading, question.expect))

    def _judge(self, search: Search, question: Question, trace: Trace) -> Reading:
        with trace.stage("judge"):
            dice = dice_among([each for each in search.candidates if not search.is_ignored(each)])
        with trace.stage("count pips"):
            inks = [self._examine(search.pyramid, die) for die in dice]
        with trace.stage("judge"):
            reading = judge(dice, question, search.pyramid.width, search.pyramid.height)
            reading = replace(reading, lookalikes=weak_among(search.candidates))
        trace.picture("3-faces", lambda: annotate.faces(search.pyramid, dice))
        trace.picture("4-pip-counts", lambda: annotate.pip_counts(dice, inks))
        return replace(reading, problem=Problem.CLUTTER, where=None) if search.is_overrun else reading

    def _examine(self, pyramid: Pyramid, die: Candidate) -> Image:
        face = face_picture(pyramid, die)
        body = body_colour(face)
        die.colour, die.blends_in = hue_saturation_value(body), blends_in(pyramid, die, body)
        ink, die.contrast = ink_mask(face, body)
        die.pips = count_pips(ink) if self._second_opinion else None
        if die.face == "*" and die.pips == "1":  # a small emblem is one round spot
            die.pips = None
        return ink


@cache
def shared_reader() -> Reader:
    """For callers that read now and then, so that the nets are loaded once."""
    return Reader()


def _blaming_conditions(reading: Reading, pyramid: Pyramid) -> Reading:
    """Only darkness explains missing dice better than a cup does."""
    conditions = poor_conditions(pyramid, reading.dice)
    explains = [each for each in conditions if reading.where or each in (Problem.TOO_DARK, Problem.BLURRED)]
    return replace(reading, problem=explains[0]) if explains else reading
