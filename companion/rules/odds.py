"""How likely a bid is to hold, for somebody who has seen no dice."""

from fractions import Fraction
from functools import lru_cache
from math import comb

from companion.rules.game import Verdict

SIDES = 6


@lru_cache(maxsize=4096)
def chance(count: int, dice: int, matching_faces: int, *, exactly: bool = False) -> Fraction:
    """The chance that at least `count` of `dice` fair dice show one of `matching_faces` faces."""
    hit = Fraction(matching_faces, SIDES)
    outcomes = [n for n in range(dice + 1) if n == count or (n > count and not exactly)]
    return sum((comb(dice, n) * hit**n * (1 - hit) ** (dice - n) for n in outcomes), Fraction(0))


def odds_of(verdict: Verdict) -> Fraction:
    """The odds that a round's last bid had of holding."""
    return chance(verdict.bid.count, verdict.dice_in_play, len(verdict.counted_faces))
