"""Stage 5: from candidates to a reading. The expected number has no say in what is a die, or in its face."""

import math
from collections.abc import Sequence
from dataclasses import replace

from vision.detect.bet_die import find_bet_die, is_red
from vision.detect.candidate import Candidate, non_max_suppression
from vision.detect.colour_outliers import find_colour_outliers
from vision.detect.conclusion import conclude
from vision.detect.doubt import BLANK, CERTAIN, CERTAIN_IF_SUSPECT, COUNTED, NOTICED, find_doubt
from vision.detect.orange import may_be_orange, orange_among
from vision.reading import Die, Problem, Question, Reading

ALONE, BEYOND_DOUBT, FAINTEST = 0.95, 0.9, 0.04
SIZE_RATIO = 1.9  # how many times larger or smaller than the picture's usual die a die may be


def select_dice(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Pick the candidates that are dice: the best at each place, of about the size that most dice here have."""
    likely = [each for each in candidates if each.die_score >= NOTICED]
    size = usual_size(likely)
    # Weak candidates count only if there is a strong one. Without one they are probably coins, or a patch of dots.
    if size is None or max(each.die_score for each in likely) < ALONE:
        return []

    def size_deviation(each: Candidate) -> float:
        return abs(math.log(each.size / size)) / math.log(SIZE_RATIO)

    def fits(each: Candidate) -> bool:
        if each.face in "1*":  # any speck or ornament may pass for a 1 or an emblem
            return size_deviation(each) < (1 if each.die_score >= CERTAIN_IF_SUSPECT else 0.4)
        return size_deviation(each) < (1 if each.die_score >= CERTAIN else 0.6)

    return non_max_suppression(
        filter(fits, likely),
        lambda each: each.die_score * (0.7 + 0.3 * each.face_probability) * (1 - 0.1 * size_deviation(each)),
        lambda better, other: better.distance(other.x, other.y) < 0.66 * (better.size + other.size) / 2,
    )


def weak_candidates(candidates: Sequence[Candidate]) -> tuple[Die, ...]:
    """The candidates that look a little like dice but are not beyond doubt, for `Reading.weak_candidates`."""
    weak = (each for each in candidates if FAINTEST < each.die_score < BEYOND_DOUBT)
    return tuple(Die(each.face, each.x, each.y, each.size, each.die_score) for each in weak)


def usual_size(candidates: Sequence[Candidate]) -> float | None:
    """The edge length that most candidates agree on, weighted by their scores. None if there are none."""
    # A lone spot may be a single pip of a larger die, so a 1 or an emblem gets a smaller vote.
    # A candidate that lies on a much larger, confirmed die gets none.
    references = [each for each in candidates if each.is_size_reference]
    candidates = [each for each in candidates if not any(each.is_a_pip_of(die) for die in references)]
    votes = [(math.log(each.size), each.die_score**6 * (0.4 if each.face in "1*" else 1)) for each in candidates]

    def support(log_size: float) -> float:
        return sum(weight * math.exp(-(((other - log_size) / 0.25) ** 2)) for other, weight in votes)

    return math.exp(max((log_size for log_size, _ in votes), key=support)) if votes else None


def _is_convincing(outlier: Candidate) -> bool:
    return outlier.confidence >= CERTAIN and outlier.contrast >= 1.5 * BLANK


def build_reading(found: Sequence[Candidate], question: Question, width: int, height: int) -> Reading:
    """Sort the selected dice into counted, faint and left out, and give each its doubt."""
    bet_die, is_certain = None, False
    counted = [each for each in found if each.die_score >= COUNTED]
    orange = orange_among(counted, are_expected=question.double_dice > 0)
    if question.has_bet_die:
        bet_die, is_certain = find_bet_die([each for each in counted if each not in orange])
        # Under a warm lamp a deep orange comes close to red, and there may be no true red to compare it with.
        is_certain &= not (question.double_dice and bet_die and may_be_orange(bet_die, counted, orange))
    certain = [each for each in found if each.die_score >= BEYOND_DOUBT and each is not bet_die]
    outliers = [each for each in find_colour_outliers(found, certain) if each not in orange]
    found = [each for each in found if each not in outliers or _is_convincing(each)]
    dice: list[Die] = []
    faint: list[Die] = []
    left_out: list[Die] = []
    for each in sorted(found, key=lambda each: (each.y, each.x)):
        doubt = find_doubt(each, found, width, height, is_suspect=each.found_late or each in outliers)
        doubt = doubt or (Problem.UNCLEAR if each in outliers and each.matches_cloth else None)
        die = Die(
            each.face, each.x, each.y, each.size, each.confidence, doubt, is_red(each), each.colour, lean=each.lean
        )
        if (each is bet_die and is_certain) or any(die.lies_at(lost) for lost in question.out_of_play):
            left_out.append(replace(die, red=die.red or each is bet_die))
        elif each.die_score < BEYOND_DOUBT and any(die.lies_at(thing) for thing in question.background):
            left_out.append(replace(die, doubt=Problem.CLUTTER))
        elif each is bet_die:
            dice.append(replace(die, doubt=Problem.MAYBE_OUT_OF_PLAY))
        else:
            (dice if each.die_score >= COUNTED else faint).append(die)
    return conclude(Reading(tuple(dice), width, height, tuple(left_out), tuple(faint)), question)
