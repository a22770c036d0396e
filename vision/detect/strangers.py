"""Where all dice are one colour, something of another colour is probably a patch of cloth or a field of the board."""

import cmath
import math
from collections.abc import Sequence
from statistics import median

from vision.detect.candidate import Candidate

FEWEST_FOR_A_SET = 3
ALIKE, UNLIKE = 0.22, 0.3  # distances on the colour wheel, whose radius is full saturation


def _tint(die: Candidate) -> complex:
    return cmath.rect(die.colour[1], math.radians(die.colour[0]))


def strangers_among(found: Sequence[Candidate], certain: Sequence[Candidate]) -> list[Candidate]:
    if len(certain) < FEWEST_FOR_A_SET:
        return []
    usual = complex(median(_tint(die).real for die in certain), median(_tint(die).imag for die in certain))
    alike = sum(abs(_tint(die) - usual) < ALIKE for die in certain)
    if alike < max(FEWEST_FOR_A_SET, min(0.8 * len(certain), len(certain) - 1)):  # the odd one may be a bet die
        return []
    return [each for each in found if abs(_tint(each) - usual) > UNLIKE]
