"""Tells orange dice, which count twice in one box, from yellow ones and from the red bet die.

A warm lamp gives yellow dice the hue that orange ones have by daylight. But it shrinks all hues between red and yellow
by about the same factor, and shade and glare hardly change them. So a die is judged by its share of the yellow dice's
hue.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import TypeVar

from vision.detect.candidate import Candidate
from vision.reading import Die, Problem, Reading, Tint

Coloured = TypeVar("Coloured", Die, Candidate)

# Shares of the yellow dice's hue. Orange is near 0.6, and red near 0.
YELLOW_FROM, ORANGE_UP_TO, ORANGE_FROM, RED_UP_TO = 0.88, 0.8, 0.28, 0.2
NEARER_ORANGE = 0.6  # of the orange dice's own hue
ORANGE_FROM_AFAR = 0.72  # the light may differ from one end of the table to the other
# Degrees, for dice that are all alike. No lamp makes orange so yellow, or yellow so red.
SURELY_YELLOW, YELLOW_IN_A_HAND, LIKELY_YELLOW, SURELY_ORANGE = 47, 40, 34, 20
REDDEST, GREENEST, PALEST = 9, 80, 0.35  # the hues and the saturation of dice that may be yellow or orange
SAME_LIGHT = 4.6  # edges: dice from under one cup
MOST_ORANGE = 8  # in play or lost
DOUBTS = {Tint.MAYBE_ORANGE: Problem.MAYBE_ORANGE, Tint.MAYBE_YELLOW: Problem.MAYBE_YELLOW}


def with_double_dice(reading: Reading, most: int) -> Reading:
    """Gives each die its tint. If up to `most` may be double dice, they get a "d", and an unclear tint is a doubt."""
    dice = with_tints(reading.dice, [die for die in reading.left_out if not die.doubt], most)
    if not most:
        return replace(reading, dice=dice)
    dice = tuple(
        replace(
            die,
            face=die.face + "d" * (die.tint in (Tint.ORANGE, Tint.MAYBE_ORANGE)),
            doubt=die.doubt or DOUBTS.get(die.tint),
        )
        for die in dice
    )
    culprit = next((die for die in dice if die.tint in DOUBTS), None)
    if culprit and reading.sure:
        return replace(reading, dice=dice, problem=culprit.doubt, where=(culprit.x, culprit.y))
    return replace(reading, dice=dice)


def with_tints(dice: Sequence[Die], lost: Sequence[Die], most: int) -> tuple[Die, ...]:
    """The dice in play with their tints. At most `most` are orange; if all may be, the lost dice help to tell."""
    warm = [die for die in dice if _is_warm(die)]
    yellow = _yellow_hue(warm)
    if warm and len(warm) <= most and not _differ(warm):
        both = warm + [die for die in lost if _is_warm(die)]
        yellow = _yellow_hue(both) if _differ(both) or len(both) > MOST_ORANGE else None

    def tint(die: Die) -> Tint:
        if die in warm:
            return _tint_beside(die, warm, yellow) if yellow else _tint_alone(die, warm)
        if 2 * len(warm) <= len(dice):
            return Tint.OTHER
        # Glare may have washed it out, or the lamp has made it red.
        return Tint.MAYBE_ORANGE if yellow and abs(_hue(die)) < ORANGE_UP_TO * yellow else Tint.MAYBE_YELLOW

    return tuple(replace(die, tint=tint(die)) for die in dice)


def orange_among(dice: Sequence[Coloured], are_expected: bool) -> list[Coloured]:
    """Those that are too yellow for the bet die and too red for the others.

    Unless orange dice are expected, one alone is rather the bet die, in poor light.
    """
    warm = [die for die in dice if _is_warm(die)]
    yellow = _yellow_hue(warm) or 0
    has_red = any(abs(_hue(die)) < REDDEST and die.colour[1] >= PALEST for die in dice)
    orange = [die for die in warm if (RED_UP_TO if has_red else ORANGE_FROM) <= _hue(die) / yellow < YELLOW_FROM]
    is_that_box = sum(_hue(die) <= ORANGE_UP_TO * yellow for die in orange) > 1 and 5 * len(warm) >= 4 * (len(dice) - 1)
    return orange if are_expected or is_that_box else []


def is_too_yellow_for_red(die: Die, playing: Sequence[Die], orange: Sequence[Die]) -> bool:
    """At a table with orange dice: true if this one is no bet die. `orange` are the known ones among `playing`."""
    yellow = _yellow_hue([other for other in playing if _is_warm(other)]) or SURELY_YELLOW
    reddest = NEARER_ORANGE * median(map(_hue, orange)) if orange else ORANGE_FROM * yellow
    return _is_warm(die) and _hue(die) >= reddest


def may_be_orange(die: Coloured, others: Sequence[Coloured]) -> bool:
    """False for a die that is plainly red beside those."""
    yellow = _yellow_hue([other for other in others if _is_warm(other)])
    return yellow is not None and _is_warm(die) and _hue(die) / yellow > RED_UP_TO


def _tint_beside(die: Die, warm: Sequence[Die], yellow: float) -> Tint:
    """Its neighbours lie in the same light, so they are the better measure wherever one of them is orange."""
    near = _near(die, warm)
    if _differ(near):
        return _tint_of(_hue(die) / (_yellow_hue(near) or yellow))
    tint = _tint_of(_hue(die) / yellow)
    if len(near) == 1 and tint is Tint.ORANGE and _hue(die) > ORANGE_FROM_AFAR * yellow:
        return Tint.MAYBE_ORANGE
    if len(near) == 1 or tint is Tint.YELLOW:
        return tint
    # Several alike are redder than the rest: orange dice that were put together, or yellow ones under another lamp.
    is_like_them = _tint_of(_hue(die) / (_yellow_hue(near) or yellow)) is Tint.YELLOW
    if tint is Tint.ORANGE:
        return Tint.MAYBE_ORANGE if is_like_them else tint
    return Tint.YELLOW if is_like_them else tint


def _tint_of(share: float) -> Tint:
    if share >= (YELLOW_FROM + ORANGE_UP_TO) / 2:
        return Tint.YELLOW if share >= YELLOW_FROM else Tint.MAYBE_YELLOW
    return Tint.ORANGE if RED_UP_TO < share <= ORANGE_UP_TO else Tint.MAYBE_ORANGE


def _near(die: Die, dice: Sequence[Die]) -> list[Die]:
    return [other for other in dice if die.distance(other.x, other.y) <= SAME_LIGHT * die.size]


def _tint_alone(die: Die, alike: Sequence[Die]) -> Tint:
    """With no other colour to compare it with, only its hue is left, and that a hand has but one orange die."""
    if _hue(die) >= LIKELY_YELLOW:
        is_sure = _hue(die) >= (YELLOW_IN_A_HAND if len(_near(die, alike)) > 2 else SURELY_YELLOW)
        return Tint.YELLOW if is_sure else Tint.MAYBE_YELLOW
    return Tint.ORANGE if _hue(die) <= SURELY_ORANGE else Tint.MAYBE_ORANGE


def _yellow_hue(warm: Sequence[Coloured]) -> float | None:
    """The usual hue of the yellowest of these dice."""
    hues = [_hue(die) for die in warm]
    return median(hue for hue in hues if hue > ORANGE_UP_TO * max(hues)) if hues else None


def _differ(warm: Sequence[Die]) -> bool:
    yellow = _yellow_hue(warm)
    return yellow is not None and any(_hue(die) <= ORANGE_UP_TO * yellow for die in warm)


def _is_warm(die: Die | Candidate) -> bool:
    return REDDEST <= die.colour[0] <= GREENEST and die.colour[1] >= PALEST


def _hue(die: Die | Candidate) -> float:
    return (die.colour[0] + 180) % 360 - 180
