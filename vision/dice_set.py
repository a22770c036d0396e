"""Where all dice are one colour, that says much about the doubtful candidates."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from vision.candidate import Candidate

FEWEST_FOR_A_SET = 3
ALIKE, UNLIKE = 0.22, 0.3  # distances on the colour wheel, whose radius is full saturation
PALE = 0.4  # the fields of a board are as pale as white dice


def _tint(die: Candidate) -> complex:
    return cmath.rect(die.colour[1], math.radians(die.colour[0]))


@dataclass(frozen=True)
class DiceSet:
    tint: complex

    def has_as_stranger(self, candidate: Candidate) -> bool:
        """It is probably a patch of cloth or a field of the board."""
        return abs(_tint(candidate) - self.tint) > UNLIKE

    def has_as_kin(self, candidate: Candidate) -> bool:
        return abs(self.tint) > PALE and abs(_tint(candidate) - self.tint) < ALIKE


def set_of(certain: Sequence[Candidate]) -> DiceSet | None:
    if len(certain) < FEWEST_FOR_A_SET:
        return None
    usual = complex(median(_tint(die).real for die in certain), median(_tint(die).imag for die in certain))
    return DiceSet(usual) if sum(abs(_tint(die) - usual) < ALIKE for die in certain) >= 0.8 * len(certain) else None
