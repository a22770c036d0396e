"""Tells Bluff's red bet die from the dice in play."""

from collections.abc import Sequence
from statistics import median

from vision.detect.candidate import Candidate
from vision.detect.thresholds import THRESHOLDS
from vision.reading import Die


def signed_hue(die: Candidate | Die) -> float:
    """The die's hue from -180 to 180 degrees, with red at 0."""
    return (die.colour[0] + 180) % 360 - 180


def is_red(die: Candidate | Die) -> bool:
    return -32 < signed_hue(die) < 24 and die.colour[1] > THRESHOLDS.pale


def _is_reddish(die: Candidate | Die) -> bool:
    return -45 < signed_hue(die) < 30 and die.colour[1] > 0.1


def is_redder_than(die: Die, others: Sequence[Die]) -> bool:
    """True if this die would be taken for the bet die among those, which are in play."""
    return _is_reddish(die) and _redness_margin(die, others) >= THRESHOLDS.maybe_redder


def find_bet_die(dice: Sequence[Candidate]) -> tuple[Candidate | None, bool]:
    """Return the lone red die among dice of another colour, or None, and whether that choice is certain.

    A warm lamp turns yellow dice orange and glare turns red pink, so each die is compared with the others.
    """
    if len(dice) < 2:
        return None, False
    reddish = [die for die in dice if _is_reddish(die)]
    ranked = sorted(((_redness_margin(die, dice), index) for index, die in enumerate(reddish)), reverse=True)
    if (
        not ranked
        or ranked[0][0] < THRESHOLDS.maybe_redder
        or (len(ranked) > 1 and ranked[1][0] > max(THRESHOLDS.maybe_redder, ranked[0][0] * 0.6))
    ):
        return None, False
    margin, suspect = ranked[0][0], reddish[ranked[0][1]]
    return suspect, margin >= 1 and suspect.colour[1] > 0.15


def _redness_margin(die: Candidate | Die, dice: Sequence[Candidate | Die]) -> float:
    """How much redder this die is than the others, as a median over them. 1 or more is a clear difference."""

    def margin_over(other: Candidate | Die) -> float:
        by_hue = (
            (abs(signed_hue(other)) - abs(max(signed_hue(die), 0)))
            / THRESHOLDS.redder_hue
            * min(1, other.colour[1] / THRESHOLDS.pale)
        )
        if is_red(other) and signed_hue(other) < 0:
            by_hue = 0
        return max(
            by_hue, (die.colour[1] - other.colour[1]) / THRESHOLDS.redder_saturation if other.colour[1] < 0.4 else 0
        )

    return median(margin_over(other) for other in dice if other is not die)
