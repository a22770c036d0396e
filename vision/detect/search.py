"""Gathers the candidates of one frame, at as few sizes and places as will do."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.detect import annotate
from vision.detect.candidate import Candidate, best_of_each_place
from vision.detect.doubt import CERTAIN, NOTICED
from vision.detect.find_pips import boxes_round, find_pips
from vision.detect.judge import usual_size
from vision.detect.locate import locate
from vision.detect.name_faces import name_faces
from vision.detect.net import Net
from vision.detect.pyramid import Pyramid
from vision.detect.trace import Trace
from vision.reading import Question

QUICK_SIZE, CAREFUL_SIZE = 15, 20  # the pixels to which dice of a known size are scaled for the locator
QUICK_HEAT, CAREFUL_HEAT, STRONG_HEAT = 0.25, 0.1, 0.7
MOST_CANDIDATES, BATCH = 160, 8  # for the classifier, at one scale
CHEAP_PIXELS, MOST_PIXELS = 900_000, 5_000_000  # of a scaled picture
SMALLEST_PICTURE = 12


class Search:
    def __init__(self, locator: Net, classifier: Net, pyramid: Pyramid, question: Question, trace: Trace) -> None:
        self.pyramid = pyramid
        self.candidates: list[Candidate] = []
        self.is_overrun = False
        self._locator, self._classifier, self._question, self._trace = locator, classifier, question, trace
        self._ignored = [np.array(polygon, np.float32) for polygon in question.ignore]

    def size(self) -> float | None:
        return usual_size([each for each in self.candidates if each.presence >= CERTAIN])

    def plain_size(self, fewest: int) -> float | None:
        plain = [each for each in self.candidates if each.is_plain]
        return usual_size(plain) if len(plain) >= fewest else None

    def is_ignored(self, candidate: Candidate) -> bool:
        return any(cv2.pointPolygonTest(polygon, (candidate.x, candidate.y), False) >= 0 for polygon in self._ignored)

    def look_for_size(self, size: float) -> None:
        self._look(min(QUICK_SIZE / size, 1))

    def look_at_every_size(self) -> None:
        """Dice of one picture are alike, so once some are plain, the sizes far from theirs are skipped."""
        scales = list(self._octaves())
        cheap = [scale for scale in scales if self._pixels(scale) <= CHEAP_PIXELS]
        for scale in cheap + [scale for scale in reversed(scales) if scale not in cheap]:
            size = self.plain_size(2) or (None if scale in cheap else self.size())
            if size is None or 11 < size * scale < 34:
                self._look(scale)

    def look_carefully(self) -> None:
        size = self.size()
        scale = CAREFUL_SIZE / size if size else 0.75
        if self._pixels(scale) <= (MOST_PIXELS if size else CHEAP_PIXELS):
            earlier = [each for each in self.candidates if each.presence >= NOTICED]
            for each in self._look(scale, is_careful=True):
                each.found_late = size is not None and not any(old.is_same_guess(each) for old in earlier)

    def _look(self, scale: float, is_careful: bool = False) -> list[Candidate]:
        trace = self._trace
        with trace.stage("scale"):
            picture = self.pyramid.scaled(scale)
        with trace.stage("find pips"):
            pips = find_pips(picture)
            boxes = boxes_round(pips, [polygon * scale for polygon in self._ignored])
            if is_careful and self._pixels(scale) <= CHEAP_PIXELS:
                boxes = [(0, 0, picture.shape[1], picture.shape[0])]
        trace.picture(f"1-pips-{picture.shape[1]}px", lambda: annotate.pips(picture, pips, boxes))
        with trace.stage("locate dice"):
            least_heat = CAREFUL_HEAT if is_careful else QUICK_HEAT
            found = [each for box in boxes for each in locate(self._locator, picture, box, scale, least_heat)]
            found = sorted((each for each in found if not self.is_ignored(each)), key=lambda each: -each.heat)
            self.is_overrun |= len(found) > MOST_CANDIDATES and found[MOST_CANDIDATES].heat > STRONG_HEAT
            found = best_of_each_place(found[:MOST_CANDIDATES], lambda each: each.heat, Candidate.is_same_guess)
        with trace.stage("name faces"):
            return self._name(found, is_careful)

    def _name(self, found: list[Candidate], is_careful: bool) -> list[Candidate]:
        """The hottest first. A quick look ends where only the cloth's pattern is left."""
        named: list[Candidate] = []
        for start in range(0, len(found), BATCH):
            settled = [each for each in self.candidates if each.is_settled]
            batch = [each for each in found[start : start + BATCH] if not any(map(each.lies_on, settled))]
            name_faces(self._classifier, self.pyramid, batch, self._question.dice == "star")
            self.candidates += batch
            named += batch
            is_barren = batch and batch[-1].heat < STRONG_HEAT and all(each.presence < CERTAIN for each in batch)
            if is_barren and settled and not is_careful:
                break
        return named

    def _octaves(self) -> Iterator[float]:
        scale = 0.5
        while min(self.pyramid.width, self.pyramid.height) * scale >= SMALLEST_PICTURE:
            if self._pixels(scale) <= MOST_PIXELS:
                yield scale
            scale /= 2

    def _pixels(self, scale: float) -> float:
        return self.pyramid.width * self.pyramid.height * scale**2
