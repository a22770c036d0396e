"""The rounds of training. The first starts from nothing, and each later one refines its nets on harder scenes."""

from dataclasses import dataclass, replace

from vision.training.hard_scenes import HardSceneGenerator
from vision.training.mixes import HARD_MIXES, LAST_MIXES, MIXES, Mix
from vision.training.scenes import SceneGenerator


@dataclass(frozen=True)
class Round:
    generator: type[SceneGenerator]
    mixes: tuple[Mix, ...]
    scenes: int
    locator_steps: int
    classifier_steps: int
    quick_steps: int
    # The classifier learns to reject the locator's false alarms: first those of a briefly trained one, then the real
    # one's. Each pair is the share of the locator's steps, and the share of the classifier's after which it is ready.
    locators: tuple[tuple[float, float], ...]
    rate: float  # scales the learning rates
    misplaced: float  # the share of dice that the classifiers are shown far off their place
    salt: str  # goes into the seeds, so that each round has scenes of its own

    def scaled(self, effort: float) -> "Round":
        counts = (self.scenes, self.locator_steps, self.classifier_steps, self.quick_steps)
        scenes, locator, classifier, quick = (max(round(count * effort), 1) for count in counts)
        return replace(self, scenes=scenes, locator_steps=locator, classifier_steps=classifier, quick_steps=quick)


FIRST = Round(
    SceneGenerator,
    MIXES,
    scenes=90_000,
    locator_steps=34_000,
    classifier_steps=22_000,
    quick_steps=26_000,
    locators=((0.08, 0.05), (1, 0.6)),
    rate=1,
    misplaced=0,
    salt="",
)
SECOND = Round(
    HardSceneGenerator,
    HARD_MIXES,
    scenes=72_000,
    locator_steps=20_000,
    classifier_steps=9_500,
    quick_steps=20_000,
    locators=((0.02, 0.03), (1, 0.42)),
    rate=0.5,
    misplaced=0.1,
    salt="refined ",
)
THIRD = replace(SECOND, mixes=LAST_MIXES, classifier_steps=11_500, rate=0.35, salt="last ")
ROUNDS = (FIRST, SECOND, THIRD)
