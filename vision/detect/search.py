"""Gathers the candidates of one frame, at as few sizes and places as will do."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from vision.detect import annotate
from vision.detect.candidate import Candidate, non_max_suppression
from vision.detect.classify import classify_faces, home_in
from vision.detect.decide import usual_size
from vision.detect.doubt import CERTAIN, NOTICED
from vision.detect.find_pips import find_pips, search_boxes
from vision.detect.locate import locate
from vision.detect.net import Net
from vision.detect.pyramid import Pyramid
from vision.detect.trace import Trace
from vision.reading import Question

QUICK_SIZE, CAREFUL_SIZE = 15, 20  # the pixels to which dice of a known size are scaled for the locator
QUICK_LOCATOR_SCORE, CAREFUL_LOCATOR_SCORE, STRONG_LOCATOR_SCORE = 0.25, 0.1, 0.7
EXPECTED_SCORE = 0.9  # stands in for the locator's, where a die is expected
MAX_CANDIDATES, BATCH = 160, 8  # for the classifier, at one scale
CHEAP_PIXELS, MAX_PIXELS = 900_000, 5_000_000  # of a scaled picture
SMALLEST_PICTURE = 12


class Search:
    """Runs stages 1 to 3 on one frame, at one scale after another, and collects `candidates`."""

    def __init__(self, locator: Net, classifier: Net, pyramid: Pyramid, question: Question, trace: Trace) -> None:
        self.pyramid = pyramid
        self.candidates: list[Candidate] = []
        self.is_cluttered = False  # there were more strong candidates than the classifier is given
        self.is_wanted: Callable[[float, float, float], bool] | None = (
            None  # of a place and a size; no other is classified
        )
        self._locator, self._classifier, self._question, self._trace = locator, classifier, question, trace
        self._ignored = [np.array(polygon, np.float32) for polygon in question.ignore]

    def size(self) -> float | None:
        """The usual edge length of the certain candidates so far, if there are any."""
        return usual_size([each for each in self.candidates if each.die_score >= CERTAIN])

    def reference_size(self, min_dice: int) -> float | None:
        """The usual edge length of the size references so far, or None if there are fewer than `min_dice`."""
        references = [each for each in self.candidates if each.is_size_reference]
        return usual_size(references) if len(references) >= min_dice else None

    def is_ignored(self, candidate: Candidate) -> bool:
        if self.is_wanted and not self.is_wanted(candidate.x, candidate.y, candidate.size):
            return True
        return any(cv2.pointPolygonTest(polygon, (candidate.x, candidate.y), False) >= 0 for polygon in self._ignored)

    def scan_at_size(self, size: float) -> None:
        self._scan(min(QUICK_SIZE / size, 1))

    def try_at(self, x: float, y: float, size: float) -> None:
        """Look for a die of that size near that place, unless one has been found there."""
        guess = Candidate(x, y, size, 0, EXPECTED_SCORE)
        if not any(
            each.is_confirmed and guess.overlaps(each) and not self.is_ignored(each) for each in self.candidates
        ):
            self.candidates.append(home_in(self._classifier, self.pyramid, guess, self._question.dice == "star"))

    def scan_all_sizes(self) -> None:
        """Scan octave by octave, the cheap scales first.

        The dice of one picture are alike, so once their size is known, the scales far from it are skipped.
        """
        scales = list(self._octaves())
        cheap = [scale for scale in scales if self._pixels(scale) <= CHEAP_PIXELS]
        for scale in cheap + [scale for scale in reversed(scales) if scale not in cheap]:
            size = self.reference_size(2) or (None if scale in cheap else self.size())
            if size is None or 11 < size * scale < 34:
                self._scan(scale)

    def scan_carefully(self) -> None:
        """Scan once more, at a finer scale and a lower threshold. What only this scan finds is marked `found_late`."""
        size = self.size()
        scale = CAREFUL_SIZE / size if size else 0.75
        if self._pixels(scale) <= (MAX_PIXELS if size else CHEAP_PIXELS):
            earlier = [each for each in self.candidates if each.die_score >= NOTICED]
            for each in self._scan(scale, is_careful=True):
                each.found_late = size is not None and not any(old.is_duplicate_of(each) for old in earlier)

    def _scan(self, scale: float, is_careful: bool = False) -> list[Candidate]:
        trace = self._trace
        with trace.stage("scale"):
            picture = self.pyramid.scaled(scale)
        with trace.stage("find pips"):
            pips = find_pips(picture)
            boxes = search_boxes(pips, [polygon * scale for polygon in self._ignored])
            if is_careful and self._pixels(scale) <= CHEAP_PIXELS:
                boxes = [(0, 0, picture.shape[1], picture.shape[0])]
        trace.picture(f"1-pips-{picture.shape[1]}px", lambda: annotate.pips(picture, pips, boxes))
        with trace.stage("locate dice"):
            min_score = CAREFUL_LOCATOR_SCORE if is_careful else QUICK_LOCATOR_SCORE
            found = [each for box in boxes for each in locate(self._locator, picture, box, scale, min_score)]
            found = sorted((each for each in found if not self.is_ignored(each)), key=lambda each: -each.locator_score)
            self.is_cluttered |= (
                len(found) > MAX_CANDIDATES and found[MAX_CANDIDATES].locator_score > STRONG_LOCATOR_SCORE
            )
            found = non_max_suppression(
                found[:MAX_CANDIDATES], lambda each: each.locator_score, Candidate.is_duplicate_of
            )
        with trace.stage("classify faces"):
            return self._classify(found, is_careful)

    def _classify(self, found: list[Candidate], is_careful: bool) -> list[Candidate]:
        """Classify `found`, strongest first, and return the candidates that were added.

        Those that overlap a confirmed die are skipped. A quick scan stops once a batch holds only background.
        """
        classified: list[Candidate] = []
        for start in range(0, len(found), BATCH):
            confirmed = [each for each in self.candidates if each.is_confirmed]
            batch = [each for each in found[start : start + BATCH] if not any(map(each.overlaps, confirmed))]
            classify_faces(self._classifier, self.pyramid, batch, self._question.dice == "star")
            self.candidates += batch
            classified += batch
            is_only_background = (
                batch
                and batch[-1].locator_score < STRONG_LOCATOR_SCORE
                and all(each.die_score < CERTAIN for each in batch)
            )
            if is_only_background and confirmed and not is_careful:
                break
        return classified

    def _octaves(self) -> Iterator[float]:
        scale = 0.5
        while min(self.pyramid.width, self.pyramid.height) * scale >= SMALLEST_PICTURE:
            if self._pixels(scale) <= MAX_PIXELS:
                yield scale
            scale /= 2

    def _pixels(self, scale: float) -> float:
        return self.pyramid.width * self.pyramid.height * scale**2
