"""Lenses: those of the Pi's cameras, and a guess for any other."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Places = TypeVar("Places", complex, np.ndarray)  # x + y * 1j, one or many


@dataclass(frozen=True)
class Lens:
    focal: float  # in widths of the picture
    barrel: float = 0  # how much it squeezes the picture, from the middle outwards
    rim: float = 0  # the same for a lens that is straight in the middle, and squeezes only its rim

    def ray(self, offset: Places) -> Places:
        """Where a ray crosses the plane one unit before the lens. `offset` is from the picture's middle, in widths."""
        seen = offset / self.focal
        square = abs(seen) ** 2
        return seen * (1 + self.barrel * square + self.rim * square**4)


ANY_LENS = Lens(0.7)  # 71 degrees across, as most webcams and phones have

# A film names no lens, so they are known by the size of their pictures. The dice tell two of one size apart.
# The Wide's figures follow FRC Team 100's calibration; the others come from Raspberry Pi's angles of view.
PI_LENSES = {
    (1640, 1232): (Lens(0.83),),  # Module 2
    (2304, 1296): (Lens(0.77), Lens(0.431, rim=0.02)),  # Module 3, and Module 3 Wide
}
