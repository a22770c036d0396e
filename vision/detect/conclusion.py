"""Whether the dice of a reading, taken together, are enough for a verdict."""

from dataclasses import replace
from statistics import fmean

from vision.reading import Die, Problem, Question, Reading

GROUP_REACH = 2.6  # in edges: one cup's dice lie closer together than this


def conclude(reading: Reading, question: Question) -> Reading:
    dice, expect = reading.dice, question.expect
    if expect is not None and len(dice) > expect and not any(die.doubt for die in dice):
        suspects = _suspects(dice, len(dice) - expect)
        dice = tuple(replace(die, doubt=Problem.MAYBE_OUT_OF_PLAY) if die in suspects else die for die in dice)
    # With every die accounted for, something too faint to count is the cloth.
    faint = () if len(dice) == expect else reading.faint
    about = min((die for die in dice + faint if die.doubt), key=lambda die: die.confidence, default=None)
    problem = about.doubt if about else None
    if not dice and expect != 0:
        problem, about = Problem.NO_DICE, None
    elif expect is not None and len(dice) > expect:
        problem = Problem.TOO_MANY
    elif expect is not None and len(dice) + len(reading.faint) < expect:
        problem, about = Problem.TOO_FEW, None
    elif not about and (about := _gone(reading, question)):
        problem = Problem.MAYBE_OUT_OF_PLAY
    return replace(reading, dice=dice, problem=problem, where=(about.x, about.y) if about else None)


def _gone(reading: Reading, question: Question) -> Die | None:
    """A die out of play that is no longer where it lay: it may be among those counted. The bet die moves freely."""
    for lost in question.out_of_play:
        roams = lost.red and question.has_bet_die
        if lost.doubt is None and not roams and not any(die.lies_at(lost) for die in reading.left_out):
            return lost
    return None


def _suspects(dice: tuple[Die, ...], extra: int) -> list[Die]:
    """Lost dice lie together, and in mid-table."""
    middle = fmean(die.x for die in dice), fmean(die.y for die in dice)
    central = sorted(dice, key=lambda die: die.distance(*middle))
    rest = list(central)
    while rest:
        group = [rest.pop(0)]
        for member in group:
            near = [die for die in rest if die.distance(member.x, member.y) < GROUP_REACH * die.size]
            group += near
            rest = [die for die in rest if die not in near]
        if len(group) == extra:
            return group
    return central[:extra]
