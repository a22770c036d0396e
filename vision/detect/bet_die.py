"""Tells Bluff's red bet die from the dice in play."""

from collections.abc import Sequence
from statistics import median

from vision.detect.candidate import Candidate

PALE = 0.22  # below this saturation a hue means little


def _hue(die: Candidate) -> float:
    """In degrees either side of red."""
    return (die.colour[0] + 180) % 360 - 180


def is_red(die: Candidate) -> bool:
    return -32 < _hue(die) < 24 and die.colour[1] > PALE


def find_bet_die(dice: Sequence[Candidate]) -> tuple[Candidate | None, bool]:
    """The lone red die among another colour, and whether that is certain.

    A warm lamp turns yellow dice orange and glare turns red pink, so a die is judged against the others.
    """
    if len(dice) < 2:
        return None, False
    reddish = [die for die in dice if -45 < _hue(die) < 30 and die.colour[1] > 0.1]
    apart = sorted(((_redder(die, dice), index) for index, die in enumerate(reddish)), reverse=True)
    if not apart or apart[0][0] < 0.6 or (len(apart) > 1 and apart[1][0] > max(0.6, apart[0][0] * 0.6)):
        return None, False
    margin, suspect = apart[0][0], reddish[apart[0][1]]
    return suspect, margin >= 1 and suspect.colour[1] > 0.15


def _redder(die: Candidate, dice: Sequence[Candidate]) -> float:
    """How much redder than the others; from 1 on it is clear."""

    def than(other: Candidate) -> float:
        by_hue = (abs(_hue(other)) - abs(max(_hue(die), 0))) / 17 * min(1, other.colour[1] / PALE)
        if is_red(other) and _hue(other) < 0:
            by_hue = 0
        return max(by_hue, (die.colour[1] - other.colour[1]) / 0.3 if other.colour[1] < 0.4 else 0)

    return median(than(other) for other in dice if other is not die)
