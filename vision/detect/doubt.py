"""What may be wrong with one die."""

import math
from collections.abc import Sequence
from statistics import median

from vision.detect.candidate import Candidate
from vision.reading import Problem

# The `Candidate.die_score` from which a candidate is reported as faint, is counted, and raises no doubt.
NOTICED, COUNTED, CERTAIN = 0.42, 0.65, 0.72
CERTAIN_IF_SUSPECT = 0.975
# How sure the classifier must be of a face, by what the pip count says.
FACE_IF_AGREED, FACE_ALONE, FACE_IF_DIM, FACE_IF_DISPUTED = 0.7, 0.88, 0.96, 0.995
COVERED = 0.6
PIPS_REACH = 0.36  # from a face's centre, in edges
COCKED_LEAN, PLAINLY_COCKED = 0.42, 0.75
DIM = 45  # JPEG smears pips that differ from their die by less, and the classifier is then too sure of itself
BLANK = 16  # a face with less contrast has no visible markings
SMALLEST = 17  # the shortest readable edge, in pixels


def find_doubt(
    die: Candidate, dice: Sequence[Candidate], width: int, height: int, is_suspect: bool = False
) -> Problem | None:
    """Why this die cannot be trusted, or None if it can. A suspect die needs a higher `die_score`."""
    reach = die.size * PIPS_REACH * (abs(math.cos(die.angle)) + abs(math.sin(die.angle)))
    if min(die.x, die.y, width - die.x, height - die.y) < reach:
        return Problem.CUT_OFF
    if die.size < SMALLEST:
        return Problem.TOO_SMALL
    if die.covered > COVERED or die.contrast < BLANK or _is_cocked(die, dice):
        return Problem.UNCLEAR
    agreed = die.pips == die.face
    min_face_probability = FACE_IF_AGREED if agreed else FACE_ALONE if die.pips is None else FACE_IF_DISPUTED
    if die.contrast < DIM and not agreed:
        min_face_probability = max(min_face_probability, FACE_IF_DIM)
    min_die_score = COUNTED if agreed and die.face != "1" else CERTAIN
    min_die_score = CERTAIN_IF_SUSPECT if is_suspect else min_die_score
    if die.face_probability >= min_face_probability and die.die_score >= min_die_score:
        return None
    touching = sum(other.distance(die.x, die.y) < 1.3 * die.size for other in dice if other is not die)
    return Problem.CROWDED if touching >= 2 else Problem.UNCLEAR


def _is_cocked(die: Candidate, dice: Sequence[Candidate]) -> bool:
    """True if the die leans differently from its neighbours.

    The camera sees neighbours from the same side, so those that lie flat all seem to lean alike.
    """
    if abs(die.lean) < 0.45:
        return False
    others = sorted((other for other in dice if other is not die), key=lambda other: other.distance(die.x, die.y))
    leans = [other.lean for other in others[:3] if other.distance(die.x, die.y) < 4 * die.size]
    if len(leans) < 2:
        return False
    usual = complex(median(lean.real for lean in leans), median(lean.imag for lean in leans))
    scatter = max(abs(lean - usual) for lean in leans)
    return abs(die.lean - usual) > min(COCKED_LEAN + 2 * scatter, PLAINLY_COCKED)
