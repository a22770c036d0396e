"""Stage 5: from candidates to a reading. The expected number can make it unsure, and never changes a die."""

import math
from collections.abc import Sequence
from dataclasses import replace

from vision.bet_die import find_bet_die, is_red
from vision.candidate import Candidate, best_of_each_place
from vision.doubt import CERTAIN, COUNTED, NOTICED, doubt_about
from vision.reading import Die, Problem, Question, Reading

SIZE_RATIO = 1.9  # between the usual die of a picture and the oddest
SAME_PLACE = 0.5  # in edges


def dice_among(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best candidate of each place, at about the size that most dice in the picture have."""
    likely = [each for each in candidates if each.presence >= NOTICED]
    size = usual_size(likely)
    if size is None:
        return []

    def oddness(each: Candidate) -> float:
        return abs(math.log(each.size / size)) / math.log(SIZE_RATIO)

    fitting = [each for each in likely if oddness(each) < (1 if each.presence >= CERTAIN else 0.6)]
    return best_of_each_place(
        fitting,
        lambda each: each.presence * (0.7 + 0.3 * each.face_chance) * (1 - 0.1 * oddness(each)),
        lambda better, other: better.distance(other.x, other.y) < 0.66 * (better.size + other.size) / 2,
    )


def usual_size(candidates: Sequence[Candidate]) -> float | None:
    # A lone spot may be a single pip of a larger die, so a 1 or an emblem has less say.
    votes = [(math.log(each.size), each.presence**6 * (0.4 if each.face in "1*" else 1)) for each in candidates]

    def support(log_size: float) -> float:
        return sum(weight * math.exp(-(((other - log_size) / 0.25) ** 2)) for other, weight in votes)

    return math.exp(max((log_size for log_size, _ in votes), key=support)) if votes else None


def judge(found: Sequence[Candidate], question: Question, width: int, height: int) -> Reading:
    bet_die, is_certain = None, False
    if question.dice == "star" and question.bet_die:
        bet_die, is_certain = find_bet_die([each for each in found if each.presence >= COUNTED])
    dice, left_out, faint = [], [], []
    for each in sorted(found, key=lambda each: (each.y, each.x)):
        doubt = doubt_about(each, found, width, height)
        die = Die(each.face, each.x, each.y, each.size, each.presence * each.face_chance, doubt, is_red(each))
        if (each is bet_die and is_certain) or any(_same_place(die, lost) for lost in question.out_of_play):
            left_out.append(replace(die, doubt=None, red=die.red or each is bet_die))
        elif each is bet_die:
            dice.append(replace(die, doubt=Problem.MAYBE_OUT_OF_PLAY))
        else:
            (dice if each.presence >= COUNTED else faint).append(die)
    problem, about = _problem(dice, faint, _moved(left_out, question), question.expect)
    return Reading(tuple(dice), width, height, tuple(left_out), tuple(faint), problem, about and (about.x, about.y))


def _same_place(die: Die, other: Die) -> bool:
    return math.hypot(die.x - other.x, die.y - other.y) < SAME_PLACE * die.size


def _moved(left_out: Sequence[Die], question: Question) -> Die | None:
    """A die out of play that is no longer where it lay: it may be among those counted. The bet die moves freely."""
    for lost in question.out_of_play:
        roams = lost.red and question.bet_die and question.dice == "star"
        if lost.doubt is None and not roams and not any(_same_place(die, lost) for die in left_out):
            return lost
    return None


def _problem(dice: list[Die], faint: list[Die], moved: Die | None, expect: int | None) -> tuple[Problem | None, Die | None]:
    doubtful = min((die for die in dice + faint if die.doubt), key=lambda die: die.confidence, default=None)
    if not dice and expect != 0:
        return Problem.NO_DICE, None
    if expect is not None and len(dice) > expect:
        return Problem.TOO_MANY, doubtful or _most_apart(dice)
    if expect is not None and len(dice) + len(faint) < expect:
        return Problem.TOO_FEW, None
    if doubtful:
        return doubtful.doubt, doubtful
    return (Problem.MAYBE_OUT_OF_PLAY, moved) if moved else (None, None)


def _most_apart(dice: list[Die]) -> Die:
    """Dice in play lie in groups, one for each cup."""

    def gap(die: Die) -> float:
        return min((math.hypot(die.x - other.x, die.y - other.y) for other in dice if other is not die), default=0)

    return max(dice, key=gap)
