"""Stage 5: from candidates to a reading. The expected number has no say in what is a die, or in its face."""

import math
from collections.abc import Sequence
from dataclasses import replace

from vision.detect.bet_die import find_bet_die, is_red
from vision.detect.candidate import Candidate, best_of_each_place
from vision.detect.conclusion import conclude
from vision.detect.doubt import BLANK, CERTAIN, CERTAIN_IF_SUSPECT, COUNTED, NOTICED, doubt_about
from vision.detect.strangers import strangers_among
from vision.reading import Die, Problem, Question, Reading

ALONE, BEYOND_DOUBT, FAINTEST = 0.95, 0.9, 0.04
SIZE_RATIO = 1.9  # between the usual die of a picture and the oddest


def dice_among(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best candidate of each place, at about the size that most dice in the picture have."""
    likely = [each for each in candidates if each.presence >= NOTICED]
    size = usual_size(likely)
    # A weak candidate may be a die among dice. By itself it is a few coins, or a patch of dots.
    if size is None or max(each.presence for each in likely) < ALONE:
        return []

    def oddness(each: Candidate) -> float:
        return abs(math.log(each.size / size)) / math.log(SIZE_RATIO)

    def fits(each: Candidate) -> bool:
        if each.face in "1*":  # any speck or ornament may pass for one
            return oddness(each) < (1 if each.presence >= CERTAIN_IF_SUSPECT else 0.4)
        return oddness(each) < (1 if each.presence >= CERTAIN else 0.6)

    return best_of_each_place(
        filter(fits, likely),
        lambda each: each.presence * (0.7 + 0.3 * each.face_chance) * (1 - 0.1 * oddness(each)),
        lambda better, other: better.distance(other.x, other.y) < 0.66 * (better.size + other.size) / 2,
    )


def weak_among(candidates: Sequence[Candidate]) -> tuple[Die, ...]:
    weak = (each for each in candidates if FAINTEST < each.presence < BEYOND_DOUBT)
    return tuple(Die(each.face, each.x, each.y, each.size, each.presence) for each in weak)


def usual_size(candidates: Sequence[Candidate]) -> float | None:
    # A lone spot may be a single pip of a larger die, so a 1 or an emblem has less say, and none on such a die.
    plain = [each for each in candidates if each.is_plain]
    candidates = [each for each in candidates if not any(each.is_a_pip_of(die) for die in plain)]
    votes = [(math.log(each.size), each.presence**6 * (0.4 if each.face in "1*" else 1)) for each in candidates]

    def support(log_size: float) -> float:
        return sum(weight * math.exp(-(((other - log_size) / 0.25) ** 2)) for other, weight in votes)

    return math.exp(max((log_size for log_size, _ in votes), key=support)) if votes else None


def _is_convincing(stranger: Candidate) -> bool:
    return stranger.confidence >= CERTAIN and stranger.contrast >= 1.5 * BLANK


def judge(found: Sequence[Candidate], question: Question, width: int, height: int) -> Reading:
    bet_die, is_certain = None, False
    if question.has_bet_die:
        bet_die, is_certain = find_bet_die([each for each in found if each.presence >= COUNTED])
    certain = [each for each in found if each.presence >= BEYOND_DOUBT and each is not bet_die]
    strangers = strangers_among(found, certain)
    found = [each for each in found if each not in strangers or _is_convincing(each)]
    dice: list[Die] = []
    faint: list[Die] = []
    left_out: list[Die] = []
    for each in sorted(found, key=lambda each: (each.y, each.x)):
        doubt = doubt_about(each, found, width, height, is_suspect=each.found_late or each in strangers)
        doubt = doubt or (Problem.UNCLEAR if each in strangers and each.blends_in else None)
        die = Die(each.face, each.x, each.y, each.size, each.confidence, doubt, is_red(each))
        if (each is bet_die and is_certain) or any(die.lies_at(lost) for lost in question.out_of_play):
            left_out.append(replace(die, red=die.red or each is bet_die))
        elif each.presence < BEYOND_DOUBT and any(die.lies_at(thing) for thing in question.scenery):
            left_out.append(replace(die, doubt=Problem.CLUTTER))
        elif each is bet_die:
            dice.append(replace(die, doubt=Problem.MAYBE_OUT_OF_PLAY))
        else:
            (dice if each.presence >= COUNTED else faint).append(die)
    return conclude(Reading(tuple(dice), width, height, tuple(left_out), tuple(faint)), question)
