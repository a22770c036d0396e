"""Tells orange dice, which count twice in one box, from yellow ones and from the red bet die.

A warm lamp gives yellow dice the hue that orange ones have by daylight. But it shrinks all hues between red and yellow
by about the same factor, and shade hardly changes them. So a die is judged by its share of the yellow dice's hue.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from statistics import median
from typing import TypeVar

from vision.detect.bet_die import signed_hue
from vision.detect.candidate import Candidate
from vision.detect.thresholds import THRESHOLDS
from vision.reading import Die, Problem, Reading, Tint

Coloured = TypeVar("Coloured", Die, Candidate)

MOST_ORANGE = 8  # in play or lost
DOUBTS = {Tint.MAYBE_ORANGE: Problem.MAYBE_ORANGE, Tint.MAYBE_YELLOW: Problem.MAYBE_YELLOW}


def with_double_dice(reading: Reading, most: int) -> Reading:
    """Gives each die its tint. If up to `most` may be double dice, they get a "d", and an unclear tint is a doubt."""
    dice = with_tints(reading.dice, [die for die in reading.left_out if not (die.doubt or die.red)], most)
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
    warm = measure = _warm(dice)
    if len(warm) <= most and not _differ(warm):
        both = warm + _warm(lost)
        measure = both if _differ(both) or len(both) > MOST_ORANGE else []

    def tint(die: Die) -> Tint:
        if _is_warm(die):
            return _tint_beside(die, _near(die, warm), measure) if measure else _tint_of_all(warm)
        if 2 * len(warm) <= len(dice):
            return Tint.OTHER
        # Glare may have washed it out, or the lamp has made it red.
        return Tint.MAYBE_ORANGE if abs(_share(die, warm)) < THRESHOLDS.orange_up_to else Tint.MAYBE_YELLOW

    return tuple(replace(die, tint=tint(die)) for die in dice)


def orange_among(dice: Sequence[Coloured], are_expected: bool) -> list[Coloured]:
    """Those that are too yellow for the bet die and too red for the others.

    Unless orange dice are expected, one alone is rather the bet die, in poor light.
    """
    warm = _warm(dice)
    has_red = any(abs(signed_hue(die)) < THRESHOLDS.reddest and die.colour[1] >= THRESHOLDS.palest for die in dice)
    shares = [(die, _share(die, warm)) for die in warm if has_red or not _is_glaring_red(die, warm)]
    orange = [
        (die, share)
        for die, share in shares
        if (THRESHOLDS.red_up_to if has_red else THRESHOLDS.orange_from) <= share < THRESHOLDS.yellow_from
    ]
    orange = [(die, share) for die, share in orange if not _is_redder(die, [each for each, _ in orange])]
    is_that_box = sum(share <= THRESHOLDS.orange_up_to for _, share in orange) > 1 and 5 * len(warm) >= 4 * (
        len(dice) - 1
    )
    return [die for die, _ in orange] if are_expected or is_that_box else []


def may_be_orange(die: Coloured, others: Sequence[Coloured], orange: Sequence[Coloured]) -> bool:
    """False for a die that is plainly red beside the others, or beside the orange ones among them."""
    warm = _warm(others)
    is_red = _is_glaring_red(die, warm) or _is_redder(die, orange)
    return _is_warm(die) and _share(die, warm) > THRESHOLDS.red_up_to and not is_red


def is_too_yellow_for_red(die: Die, yellow: Sequence[Die], orange: Sequence[Die]) -> bool:
    """At a table with orange dice: true if this one is no bet die. The others are known to be in play."""
    return may_be_orange(die, yellow, orange) and _share(die, _warm(yellow)) >= THRESHOLDS.orange_from


def _tint_beside(die: Die, near: Sequence[Die], measure: Sequence[Die]) -> Tint:
    """Its neighbours lie in the same light, so they are the better measure wherever one of them is orange."""
    by_neighbours, share = _tint_of(_share(die, near)), _share(die, measure)
    # Overexposed orange beside yellow looks just like yellow beside a more overexposed one.
    yellowest = max(map(signed_hue, near if len(near) > 1 else measure))
    if (
        die.colour[2] >= THRESHOLDS.overexposed
        and THRESHOLDS.yellow_in_a_hand <= signed_hue(die) < THRESHOLDS.yellow_from * yellowest
    ):
        return Tint.MAYBE_ORANGE if by_neighbours is Tint.ORANGE else Tint.MAYBE_YELLOW
    if _differ(near):
        return by_neighbours
    tint = _tint_of(share)
    if len(near) == 1:
        return Tint.MAYBE_ORANGE if tint is Tint.ORANGE and share > THRESHOLDS.orange_from_afar else tint
    if by_neighbours is not Tint.YELLOW:
        return tint if tint is Tint.ORANGE else by_neighbours
    # If all here are redder than the rest, they are orange dice put together, or yellow ones under another lamp.
    return Tint.MAYBE_ORANGE if tint is Tint.ORANGE else Tint.YELLOW


def _tint_of(share: float) -> Tint:
    if share >= (THRESHOLDS.yellow_from + THRESHOLDS.orange_up_to) / 2:
        return Tint.YELLOW if share >= THRESHOLDS.yellow_from else Tint.MAYBE_YELLOW
    return Tint.ORANGE if THRESHOLDS.red_up_to < share <= THRESHOLDS.orange_up_to else Tint.MAYBE_ORANGE


def _tint_of_all(alike: Sequence[Die]) -> Tint:
    """With no other colour to compare them with, only their hue is left, and that a hand has but one orange die."""
    hue, has_a_hand = median(map(signed_hue, alike)), any(len(_near(die, alike)) > 1 for die in alike)
    if hue >= THRESHOLDS.likely_yellow:
        return (
            Tint.YELLOW
            if hue >= (THRESHOLDS.yellow_in_a_hand if has_a_hand else THRESHOLDS.surely_yellow)
            else Tint.MAYBE_YELLOW
        )
    return Tint.ORANGE if hue <= THRESHOLDS.surely_orange else Tint.MAYBE_ORANGE


def _share(die: Coloured, warm: Sequence[Coloured]) -> float:
    """The die's hue as a share of the usual one among the yellowest of those."""
    return signed_hue(die) / _usual_hue(tuple(map(attrgetter("colour"), warm)), die.colour[2] >= THRESHOLDS.overexposed)


@lru_cache(maxsize=16)  # every die of a reading is measured against the same dice
def _usual_hue(colours: tuple[tuple[float, float, float], ...], for_overexposed: bool) -> float:
    hues = [
        min(hue, THRESHOLDS.overexposed_hue) if value >= THRESHOLDS.overexposed and not for_overexposed else hue
        for hue, _, value in colours
    ] or [THRESHOLDS.surely_yellow]
    least = THRESHOLDS.orange_up_to * max(hues)
    return median(hue for hue in hues if hue > least)


def _is_redder(die: Coloured, orange: Sequence[Coloured]) -> bool:
    hues = [signed_hue(other) for other in orange if other is not die]
    return bool(hues) and signed_hue(die) < THRESHOLDS.nearer_orange * min(hues)


def _is_glaring_red(die: Coloured, warm: Sequence[Coloured]) -> bool:
    is_paler = bool(warm) and die.colour[1] < THRESHOLDS.paler * median(other.colour[1] for other in warm)
    return is_paler and _share(die, warm) < THRESHOLDS.glaring_red_up_to


def _differ(warm: Sequence[Die]) -> bool:
    return any(_share(die, warm) <= THRESHOLDS.orange_up_to for die in warm)


def _near(die: Die, dice: Sequence[Die]) -> list[Die]:
    return [other for other in dice if die.distance(other.x, other.y) <= THRESHOLDS.same_light * die.size]


def _warm(dice: Sequence[Coloured]) -> list[Coloured]:
    return [die for die in dice if _is_warm(die)]


def _is_warm(die: Die | Candidate) -> bool:
    return THRESHOLDS.reddest <= die.colour[0] <= THRESHOLDS.greenest and die.colour[1] >= THRESHOLDS.palest
