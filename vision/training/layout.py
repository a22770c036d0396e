"""Where the dice of a scene lie: apart, touching or squared up, and from where they are seen."""

import cmath
import math
from dataclasses import replace

from vision.synthetic.die import QUARTER, Pose, foreshortening
from vision.training.chance import Chance


def scatter(chance: Chance, count: int, size: float, side: int) -> list[Pose]:
    """Poses in the order in which they must be drawn."""
    touching, squared = chance.choice([0.2, 0.6, 0.9]), chance.choice([0, 0.3, 0.9])
    variety = chance.choice([0.02, 0.02, 0.2])
    poses: list[Pose] = []
    for _ in range(count * 4):
        place = complex(chance.uniform(-0.45, 0.45), chance.uniform(-0.45, 0.45)) * side
        pose = Pose(place, size * math.exp(chance.uniform(-variety, variety)), chance.angle())
        if poses and chance.odds(touching):
            pose = (_squared_up if chance.odds(squared) else _touching)(chance, pose, chance.choice(poses))
        in_view = max(abs(pose.centre.real), abs(pose.centre.imag)) < side / 2 + size * 0.1
        if len(poses) < count and in_view and not any(_overlap(pose, other) for other in poses):
            poses.append(pose)
    return _seen(chance, poses, side)


def _squared_up(chance: Chance, pose: Pose, beside: Pose) -> Pose:
    along = complex(chance.uniform(1, 1.07), chance.sometimes(0.3, -0.5, 0.5) + chance.uniform(-0.03, 0.03))
    step = along * (pose.size + beside.size) / 2 * cmath.exp(1j * (beside.angle + chance.randrange(4) * QUARTER))
    return replace(pose, centre=beside.centre + step, angle=beside.angle + chance.uniform(-0.05, 0.05))


def _touching(chance: Chance, pose: Pose, beside: Pose) -> Pose:
    step = chance.direction() * (pose.size + beside.size) / 2
    tries = (replace(pose, centre=beside.centre + step * gap) for gap in (1, 1.06, 1.12, 1.18, 1.25, 1.33))
    return next((moved for moved in tries if not _overlap(moved, beside)), pose)


def _overlap(first: Pose, second: Pose) -> bool:
    turn = first.angle - second.angle
    width = 1 + 0.7 * (abs(math.cos(turn)) + abs(math.sin(turn)) - 1)  # rounded corners reach less far
    for one, other in ((first, second), (second, first)):
        gap = (other.centre - one.centre) * cmath.exp(-1j * one.angle)
        if max(abs(gap.real), abs(gap.imag)) >= (one.size + other.size * width) * 0.495:
            return False
    return True


def _seen(chance: Chance, poses: list[Pose], side: int) -> list[Pose]:
    lean = chance.direction() * chance.uniform(*chance.choice([(0, 0.25), (0, 0.5), (0.2, 0.7), (0.4, 0.88)]))
    # A tilted camera foreshortens the table; the edge of a wide lens looking straight down does not.
    squash = foreshortening(lean) * chance.sometimes(0.6, 0.2, 1) + chance.direction() * chance.sometimes(0.25, 0, 0.14)
    seen = []
    for pose in sorted(poses, key=lambda pose: (pose.centre * lean.conjugate()).real):
        centre = pose.centre + squash * pose.centre.conjugate() + side / 2 * (1 + 1j)
        seen.append(replace(pose, centre=centre, lean=lean, squash=squash))
        if chance.odds(0.02):  # cocked
            tipped = chance.direction() * chance.uniform(0.3, 0.92)
            seen[-1] = replace(seen[-1], lean=tipped, squash=foreshortening(tipped))
    return seen
