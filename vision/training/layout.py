"""Where the dice of a scene lie: apart, touching or squared up, and from where they are seen."""

import cmath
import math
from dataclasses import replace

from vision.synthetic.die import QUARTER, Pose, foreshortening
from vision.training.rng import Rng


def scatter(rng: Rng, count: int, size: float, side: int) -> list[Pose]:
    """Place up to `count` dice at random, and return their poses in the order in which they must be drawn."""
    touching, squared = rng.choice([0.2, 0.6, 0.9]), rng.choice([0, 0.3, 0.9])
    variety = rng.choice([0.02, 0.02, 0.2])
    poses: list[Pose] = []
    for _ in range(count * 4):
        place = complex(rng.uniform(-0.45, 0.45), rng.uniform(-0.45, 0.45)) * side
        pose = Pose(place, size * math.exp(rng.uniform(-variety, variety)), rng.angle())
        if poses and rng.chance(touching):
            pose = (_squared_up if rng.chance(squared) else _touching)(rng, pose, rng.choice(poses))
        in_view = max(abs(pose.centre.real), abs(pose.centre.imag)) < side / 2 + size * 0.1
        if len(poses) < count and in_view and not any(_overlap(pose, other) for other in poses):
            poses.append(pose)
    return _project(rng, poses, side)


def _squared_up(rng: Rng, pose: Pose, beside: Pose) -> Pose:
    along = complex(rng.uniform(1, 1.07), rng.uniform_or_zero(0.3, -0.5, 0.5) + rng.uniform(-0.03, 0.03))
    step = along * (pose.size + beside.size) / 2 * cmath.exp(1j * (beside.angle + rng.randrange(4) * QUARTER))
    return replace(pose, centre=beside.centre + step, angle=beside.angle + rng.uniform(-0.05, 0.05))


def _touching(rng: Rng, pose: Pose, beside: Pose) -> Pose:
    step = rng.direction() * (pose.size + beside.size) / 2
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


def _project(rng: Rng, poses: list[Pose], side: int) -> list[Pose]:
    """Move poses from the table into the picture of a randomly tilted camera, and cock the odd die."""
    lean = rng.direction() * rng.uniform(*rng.choice([(0, 0.25), (0, 0.5), (0.2, 0.7), (0.4, 0.88)]))
    # A tilted camera foreshortens the table; the edge of a wide lens looking straight down does not.
    squash = foreshortening(lean) * rng.uniform_or_zero(0.6, 0.2, 1) + rng.direction() * rng.uniform_or_zero(
        0.25, 0, 0.14
    )
    projected = []
    for pose in sorted(poses, key=lambda pose: (pose.centre * lean.conjugate()).real):
        centre = pose.centre + squash * pose.centre.conjugate() + side / 2 * (1 + 1j)
        projected.append(replace(pose, centre=centre, lean=lean, squash=squash))
        if rng.chance(0.02):  # cocked
            tipped = rng.direction() * rng.uniform(0.3, 0.92)
            projected[-1] = replace(projected[-1], lean=tipped, squash=foreshortening(tipped))
    return projected
