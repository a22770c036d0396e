"""Stage 3: the classifier names each candidate's face, and takes a second, re-centred look where it hesitates."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats
from vision.detect.candidate import Candidate
from vision.detect.inputs import CLASSES, COVERED, FACES, LEAN, LOG_GROWTH, SHIFT, classifier_input
from vision.detect.net import Net
from vision.detect.pyramid import Pyramid

View = tuple[float, float]  # zoom, and turn in quarters

FIRST_LOOK: tuple[View, ...] = ((1, 0),)
SECOND_LOOK: tuple[View, ...] = ((1, 1), (0.93, 2), (1.07, 3), (1.14, 0), (1, 2.2), (1.05, 0.8))
STAR_AMONG_PIPS = 0.0005  # on ordinary dice, what looks like an emblem is far more often a large or glaring pip


def name_faces(net: Net, pyramid: Pyramid, candidates: Sequence[Candidate], has_stars: bool) -> None:
    _look(net, pyramid, candidates, FIRST_LOOK, has_stars)
    _look(net, pyramid, [each for each in candidates if _hesitates(each)], SECOND_LOOK, has_stars)


def _hesitates(candidate: Candidate) -> bool:
    if candidate.likeness < 0.15 and candidate.heat < 0.7:
        return False
    return candidate.likeness < 0.98 or candidate.face_chance < 0.985 or candidate.covered > 0.2


def _look(net: Net, pyramid: Pyramid, candidates: Sequence[Candidate], views: Sequence[View], has_stars: bool) -> None:
    if not candidates:
        return
    patches = np.stack(
        [
            pyramid.patch(each.x, each.y, each.size * zoom, each.angle + turn * math.pi / 2)
            for each in candidates
            for zoom, turn in views
        ]
    )
    answers = net(classifier_input(patches)).reshape(len(candidates), len(views), -1).astype(np.float64)
    chances = np.exp(answers[..., CLASSES] - answers[..., CLASSES].max(-1, keepdims=True))
    chances = (chances / chances.sum(-1, keepdims=True)).mean(1)
    for candidate, chance, answer in zip(candidates, chances, answers, strict=True):
        _name(candidate, chance, has_stars)
        _place(candidate, answer.tolist(), views)


def _name(candidate: Candidate, chance: Floats, has_stars: bool) -> None:
    faces = chance[1:] * ([1] * 6 + [1 if has_stars else STAR_AMONG_PIPS])
    best = int(faces[: None if has_stars else -1].argmax())
    candidate.likeness = float(1 - chance[0])
    candidate.face, candidate.face_chance = FACES[best], float(faces[best] / (faces.sum() + 1e-12))


def _place(candidate: Candidate, answers: list[list[float]], views: Sequence[View]) -> None:
    shift = lean = 0j
    growth = covered = 0.0
    for answer, (zoom, turn) in zip(answers, views, strict=True):
        axis = cmath.exp(1j * (candidate.angle + turn * math.pi / 2)) / len(views)
        shift += complex(*answer[SHIFT]) * zoom * axis
        lean += complex(*answer[LEAN]) * axis
        growth += (answer[LOG_GROWTH] + math.log(zoom)) / len(views)
        covered += (1 + math.tanh(answer[COVERED] / 2)) / 2 / len(views)
    candidate.x += shift.real * candidate.size
    candidate.y += shift.imag * candidate.size
    candidate.size *= math.exp(max(-0.3, min(growth, 0.3)))
    candidate.lean, candidate.covered = lean, covered
