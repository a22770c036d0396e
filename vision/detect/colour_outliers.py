"""Where all dice are one colour, something of another colour is probably a patch of cloth or a field of the board."""

import cmath
import math
from collections.abc import Sequence
from statistics import median

from vision.detect.candidate import Candidate

FEWEST_FOR_A_SET = 3
ALIKE, UNLIKE = 0.22, 0.3  # distances on the colour wheel, whose radius is full saturation


def _chroma(die: Candidate) -> complex:
    """The die's colour as a point on the colour wheel: hue is the angle, saturation the radius."""
    return cmath.rect(die.colour[1], math.radians(die.colour[0]))


def find_colour_outliers(found: Sequence[Candidate], certain: Sequence[Candidate]) -> list[Candidate]:
    """Those of `found` whose colour is far from that of the `certain` dice. Empty unless those share one colour."""
    if len(certain) < FEWEST_FOR_A_SET:
        return []
    usual = complex(median(_chroma(die).real for die in certain), median(_chroma(die).imag for die in certain))
    alike = sum(abs(_chroma(die) - usual) < ALIKE for die in certain)
    if alike < max(FEWEST_FOR_A_SET, min(0.8 * len(certain), len(certain) - 1)):  # the odd one may be a bet die
        return []
    return [each for each in found if abs(_chroma(each) - usual) > UNLIKE]
