"""Something that may be a die, as it passes through the reader's stages."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

NEUTRAL_LOCATOR_ODDS, MAX_LOCATOR_BOOST = 2.3, 1.6


@dataclass(eq=False)
class Candidate:
    x: float
    y: float
    size: float
    angle: float
    locator_score: float  # how likely it is a die, by the locator net
    classifier_score: float = 0.0  # how likely it is a die, by the classifier net
    face: str = "1"
    face_probability: float = 0.0  # that `face` is right, given that it is a die
    covered: float = 0.0  # the probability that something hides part of the face
    lean: complex = 0j  # from the top face's centre to the bottom's, in edges
    pips: str | None = None  # the face by OpenCV's own count, where that is clear
    found_late: bool = False  # only the second, careful scan saw anything here
    matches_cloth: bool = False  # it has the colour of the cloth round it
    contrast: int = 255  # between pips and body
    colour: tuple[float, float, float] = (0.0, 0.0, 0.0)  # the body's hue in degrees, saturation and value

    @property
    def die_score(self) -> float:
        """How likely this is a die, from 0 to 1, by both nets together.

        The classifier sees more detail, so the locator only scales the classifier's odds.
        """
        weighted = self.classifier_score * min(
            self.locator_score / (1.001 - self.locator_score) / NEUTRAL_LOCATOR_ODDS, MAX_LOCATOR_BOOST
        )
        return weighted / (weighted + 1 - self.classifier_score + 1e-9)

    @property
    def confidence(self) -> float:
        """How likely it is that this is a die and that `face` is right."""
        return self.die_score * self.face_probability

    @property
    def is_confirmed(self) -> bool:
        """True if this is almost certainly a die, and its face almost certainly right."""
        return self.die_score > 0.97 and self.face_probability > 0.99

    @property
    def is_size_reference(self) -> bool:
        """True if this can be trusted for the size of the dice: confirmed, and showing 2 to 6.

        A 1 or an emblem may really be one pip of a larger die.
        """
        return self.is_confirmed and self.face not in "1*"

    def is_duplicate_of(self, other: "Candidate") -> bool:
        """True if both candidates have about the same centre and size."""
        return self.distance(other.x, other.y) < 0.3 * self.size and 0.7 < self.size / other.size < 1.4

    def overlaps(self, die: "Candidate") -> bool:
        """True if this candidate overlaps `die`, and so cannot be a separate die.

        A much larger candidate is exempt, since `die` might really be one of its pips.
        """
        return self.distance(die.x, die.y) < 0.6 * die.size and self.size < 1.6 * die.size

    def is_a_pip_of(self, die: "Candidate") -> bool:
        return self.size < 0.5 * die.size and self.distance(die.x, die.y) < 0.9 * die.size

    def distance(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)


def non_max_suppression(
    candidates: Iterable[Candidate],
    score: Callable[[Candidate], float],
    is_duplicate: Callable[[Candidate, Candidate], bool],
) -> list[Candidate]:
    """Keep the highest-scoring candidate of each group of duplicates, best first."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=score, reverse=True):
        if not any(is_duplicate(better, candidate) for better in kept):
            kept.append(candidate)
    return kept
