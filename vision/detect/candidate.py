"""Something that may be a die, as it passes through the reader's stages."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

USUAL_HEAT_ODDS, MOST_TILT = 2.3, 1.6


@dataclass(eq=False)
class Candidate:
    x: float
    y: float
    size: float
    angle: float
    heat: float  # the locator's belief that it is a die
    likeness: float = 0.0  # the classifier's
    face: str = "1"
    face_chance: float = 0.0  # given that it is a die
    covered: float = 0.0
    lean: complex = 0j  # from the top face's centre to the bottom's, in edges
    pips: str | None = None  # the face by OpenCV's own count, where that is clear
    found_late: bool = False  # only a second, closer search saw anything here
    blends_in: bool = False  # it has the colour of the cloth round it
    contrast: int = 255  # between pips and body
    colour: tuple[float, float, float] = (0.0, 0.0, 0.0)  # the body's hue in degrees, saturation and value

    @property
    def presence(self) -> float:
        """Both nets' belief. The classifier sees more detail, so the locator only tilts its odds."""
        for_it = self.likeness * min(self.heat / (1.001 - self.heat) / USUAL_HEAT_ODDS, MOST_TILT)
        return for_it / (for_it + 1 - self.likeness + 1e-9)

    @property
    def confidence(self) -> float:
        return self.presence * self.face_chance

    @property
    def is_settled(self) -> bool:
        return self.presence > 0.97 and self.face_chance > 0.99

    @property
    def is_plain(self) -> bool:
        """Settled, and no 1 or emblem, which may be one pip of a larger die."""
        return self.is_settled and self.face not in "1*"

    def is_same_guess(self, other: "Candidate") -> bool:
        return self.distance(other.x, other.y) < 0.3 * self.size and 0.7 < self.size / other.size < 1.4

    def lies_on(self, die: "Candidate") -> bool:
        """So that it cannot be another die. A much larger one might have this one for a pip."""
        return self.distance(die.x, die.y) < 0.6 * die.size and self.size < 1.6 * die.size

    def is_a_pip_of(self, die: "Candidate") -> bool:
        return self.size < 0.5 * die.size and self.distance(die.x, die.y) < 0.9 * die.size

    def distance(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)


def best_of_each_place(
    candidates: Iterable[Candidate], merit: Callable[[Candidate], float], same: Callable[[Candidate, Candidate], bool]
) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=merit, reverse=True):
        if not any(same(better, candidate) for better in kept):
            kept.append(candidate)
    return kept
