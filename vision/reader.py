"""From a frame to a `Reading`, in five stages. docs/reading.md describes the method."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from vision import annotate
from vision.arrays import Image
from vision.candidate import Candidate, best_of_each_place
from vision.conditions import poor_conditions
from vision.count_pips import body_colour, count_pips, face_picture, hue_saturation_value, ink_mask
from vision.doubt import CERTAIN, NOTICED
from vision.find_pips import boxes_round, find_pips
from vision.judge import dice_among, judge, usual_size, weak_among
from vision.locate import locate
from vision.name_faces import name_faces
from vision.net import WEIGHTS, Net
from vision.pyramid import Pyramid
from vision.reading import Problem, Question, Reading
from vision.reasons import reason
from vision.trace import Trace

QUICK_SIZE, CAREFUL_SIZE = 15, 20  # the pixels to which dice of a known size are scaled for the locator
MOST_CANDIDATES = 200  # for the classifier, at one scale
CHEAP_PIXELS, MOST_PIXELS = 900_000, 5_000_000  # of a scaled picture
SMALLEST_PICTURE = 12
VAGUE_PROBLEMS = (Problem.NO_DICE, Problem.TOO_FEW, Problem.UNCLEAR, Problem.CROWDED)


class Reader:
    """Holds the two nets. Not for two threads at once."""

    def __init__(self, weights: Path = WEIGHTS, second_opinion: bool = True) -> None:
        self.locator, self.classifier = Net(weights / "locator.onnx"), Net(weights / "classifier.onnx")
        self.second_opinion = second_opinion

    def read(self, frame: Image, question: Question, trace: Trace | None = None) -> Reading:
        """`frame` is 8-bit BGR."""
        trace = trace or Trace()
        if question.size_hint:
            search = _Search(self, frame, question, trace)
            search.look(min(QUICK_SIZE / question.size_hint, 1))
            if question.thorough:
                search.look_carefully()
            reading = search.reading()
            if reading.sure and abs(math.log((search.size() or 1) / question.size_hint)) < 0.2:
                return reading
        search = _Search(self, frame, question, trace)
        search.look_at_every_size()
        reading = search.reading()
        if (question.thorough or not reading.sure) and reading.problem != Problem.CLUTTER:
            search.look_carefully()
            reading = search.reading()
        if reading.problem in VAGUE_PROBLEMS:
            reading = _blaming_conditions(reading, search.pyramid)
        return replace(reading, reason=reason(reading, question.expect))


def _blaming_conditions(reading: Reading, pyramid: Pyramid) -> Reading:
    """Only darkness explains missing dice better than a cup does."""
    conditions = poor_conditions(pyramid, reading.dice)
    explains = [each for each in conditions if reading.where or each in (Problem.TOO_DARK, Problem.BLURRED)]
    return replace(reading, problem=explains[0]) if explains else reading


class _Search:
    """The candidates found in one frame so far."""

    def __init__(self, reader: Reader, frame: Image, question: Question, trace: Trace) -> None:
        self.pyramid = Pyramid(frame)
        self._reader, self._frame, self._question, self._trace = reader, frame, question, trace
        self._ignored = [np.array(polygon, np.float32) for polygon in question.ignore]
        self._candidates: list[Candidate] = []
        self._overrun = False

    def size(self) -> float | None:
        return usual_size([each for each in self._candidates if each.presence >= CERTAIN])

    def look_at_every_size(self) -> None:
        for scale in reversed(list(self._octaves())):
            size = self.size()
            # Dice of one picture are alike, so large ones spare the costly search for small ones.
            if self._pixels(scale) <= CHEAP_PIXELS or size is None or size * scale < 2 * CAREFUL_SIZE:
                self.look(scale)

    def look_carefully(self) -> None:
        size = self.size()
        scale = CAREFUL_SIZE / size if size else 0.75
        if self._pixels(scale) <= (MOST_PIXELS if size else CHEAP_PIXELS / 2):
            earlier = [each for each in self._candidates if each.presence >= NOTICED]
            for each in self.look(scale, everywhere=self._pixels(scale) <= CHEAP_PIXELS):
                each.found_late = size is not None and not any(_is_same_guess(old, each) for old in earlier)

    def look(self, scale: float, everywhere: bool = False) -> list[Candidate]:
        trace = self._trace
        with trace.stage("scale"):
            picture = self.pyramid.scaled(scale)
        with trace.stage("find pips"):
            pips = find_pips(picture)
            whole = [(0, 0, picture.shape[1], picture.shape[0])]
            boxes = whole if everywhere else boxes_round(pips, [polygon * scale for polygon in self._ignored])
        trace.picture(f"1-pips-{picture.shape[1]}px", lambda: annotate.pips(picture, pips, boxes))
        with trace.stage("locate dice"):
            found = [each for box in boxes for each in locate(self._reader.locator, picture, box, scale)]
            found = sorted(filter(self._is_new, found), key=lambda each: -each.heat)
            self._overrun |= len(found) > MOST_CANDIDATES and found[MOST_CANDIDATES].heat > 0.5
            found = best_of_each_place(found[:MOST_CANDIDATES], lambda each: each.heat, _is_same_guess)
        with trace.stage("name faces"):
            name_faces(self._reader.classifier, self.pyramid, found, self._question.dice == "star")
        self._candidates += found
        return found

    def reading(self) -> Reading:
        trace = self._trace
        with trace.stage("judge"):
            dice = dice_among([each for each in self._candidates if not self._is_ignored(each)])
        with trace.stage("count pips"):
            inks = [self._examine(die) for die in dice]
        with trace.stage("judge"):
            reading = judge(dice, self._question, self.pyramid.width, self.pyramid.height)
            reading = replace(reading, lookalikes=weak_among(self._candidates))
        trace.picture("2-candidates", lambda: annotate.candidates(self._frame, self._candidates))
        trace.picture("3-faces", lambda: annotate.faces(self.pyramid, dice))
        trace.picture("4-pip-counts", lambda: annotate.pip_counts(dice, inks))
        return replace(reading, problem=Problem.CLUTTER, where=None) if self._overrun else reading

    def _examine(self, die: Candidate) -> Image:
        face = face_picture(self.pyramid, die)
        body = body_colour(face)
        die.colour = hue_saturation_value(body)
        if not self._reader.second_opinion:
            return face[..., 0]
        ink = ink_mask(face, body)
        die.pips = count_pips(ink)
        if die.face == "*" and die.pips == "1":  # a small emblem is one round spot
            die.pips = None
        return ink

    def _octaves(self) -> Iterator[float]:
        scale = 0.5
        while min(self.pyramid.width, self.pyramid.height) * scale >= SMALLEST_PICTURE:
            if self._pixels(scale) <= MOST_PIXELS:
                yield scale
            scale /= 2

    def _pixels(self, scale: float) -> float:
        return self.pyramid.width * self.pyramid.height * scale**2

    def _is_ignored(self, candidate: Candidate) -> bool:
        return any(cv2.pointPolygonTest(polygon, (candidate.x, candidate.y), False) >= 0 for polygon in self._ignored)

    def _is_new(self, candidate: Candidate) -> bool:
        """A die that is already beyond doubt needs no further look."""
        settled = (each for each in self._candidates if each.presence > 0.97 and each.face_chance > 0.99)
        return not self._is_ignored(candidate) and not any(_is_same_guess(each, candidate) for each in settled)


def _is_same_guess(one: Candidate, other: Candidate) -> bool:
    return one.distance(other.x, other.y) < 0.3 * one.size and 0.7 < one.size / other.size < 1.4
