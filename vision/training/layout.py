"""Where the dice of a scene lie: apart, touching or squared up, and from where they are seen."""

import cmath
import math
from dataclasses import replace

from vision.synthetic.die import QUARTER, Pose, foreshortening
from vision.training.mixes import Mix
from vision.training.rng import Rng

# Ranges of the tangent of the camera's angle off vertical. From 55 degrees, a side is always larger than the top.
LEANS = ((0, 0.25), (0, 0.5), (0.2, 0.7), (0.5, 0.9), (0.8, 1.2), (1.1, math.tan(math.radians(56))))


def scatter(rng: Rng, count: int, size: float, side: int, mix: Mix) -> list[Pose]:
    """Place up to `count` dice at random, and return their poses in the order in which they must be drawn."""
    touching, squared = rng.choice([0.2, 0.6, 0.9]), rng.choice([0, 0.3, 0.9])
    variety = rng.choices([0.02, 0.2, 0.55], [55, 30, 15])[0]
    poses: list[Pose] = []
    for _ in range(count * 4):
        place = complex(rng.uniform(-0.45, 0.45), rng.uniform(-0.45, 0.45)) * side
        pose = Pose(place, size * math.exp(rng.uniform(-variety, variety)), rng.angle())
        if poses and rng.chance(touching):
            pose = (_squared_up if rng.chance(squared) else _touching)(rng, pose, rng.choice(poses))
        in_view = max(abs(pose.centre.real), abs(pose.centre.imag)) < side / 2 + size * 0.1
        if len(poses) < count and in_view and not any(_overlap(pose, other) for other in poses):
            poses.append(pose)
    return _project(rng, poses, side, mix)


def block(rng: Rng, size: float, side: int, mix: Mix) -> list[Pose]:
    """Up to 36 dice pushed together in rows, as players sort them to count."""
    columns, rows, angle, slack = rng.randint(2, 6), rng.randint(3, 6), rng.angle(), rng.log_uniform(0.005, 0.08)
    middle = rng.direction() * rng.uniform(0, 0.2) * side
    poses = []
    for row in range(rows):
        indent = rng.uniform_or_zero(0.15, -0.5, 0.5)
        for column in range(columns):
            step = complex(column + indent - (columns - 1) / 2, row - (rows - 1) / 2) * (1 + slack)
            centre = middle + (step + rng.direction() * slack / 2) * cmath.rect(size, angle)
            if max(abs(centre.real), abs(centre.imag)) < (side + size) / 2 and rng.chance(0.95):
                poses.append(Pose(centre, size, angle + rng.uniform(-slack, slack)))
    return _project(rng, poses, side, mix)


def cupful(rng: Rng, count: int, size: float, side: int) -> list[Pose]:
    """Up to `count` dice of one set, mostly touching as they do under a cup. The poses are seen from straight above."""
    touching, squared = rng.choice([0.4, 0.8, 1]), rng.choice([0, 0.2, 0.7])
    middle, poses = side / 2 * (1 + 1j) + 0.6j * size + rng.direction() * rng.uniform(0, 1.2) * size, list[Pose]()
    for _ in range(count * 6):
        pose = Pose(middle + rng.direction() * rng.uniform(0, 2) * size, size, rng.angle())
        if poses and rng.chance(touching):
            pose = (_squared_up if rng.chance(squared) else _touching)(rng, pose, rng.choice(poses))
        if len(poses) < count and abs(pose.centre - middle) < 2.3 * size and not any(_overlap(pose, p) for p in poses):
            poses.append(pose)
    return poses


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


def _project(rng: Rng, poses: list[Pose], side: int, mix: Mix) -> list[Pose]:
    """Move poses from the table into the picture of a randomly tilted camera, and cock the odd die."""
    lean = rng.direction() * rng.uniform(*rng.choices(LEANS, mix.leans)[0])
    # A tilted camera foreshortens the table; the edge of a wide lens looking straight down does not.
    tilted = 1 if abs(lean) > 0.85 else rng.choice([0, rng.random(), 1])
    stretch = rng.direction() * rng.uniform_or_zero(0.25, 0, 0.17)  # a photo that was resized to a square
    squash = foreshortening(lean) * tilted + stretch
    projected = []
    for pose in sorted(poses, key=lambda pose: (pose.centre * lean.conjugate()).real):
        centre = pose.centre + squash * pose.centre.conjugate() + side / 2 * (1 + 1j)
        projected.append(replace(pose, centre=centre, lean=lean, squash=squash))
        if rng.chance(0.02):  # cocked
            tipped = rng.direction() * rng.uniform(0.3, 0.92)
            projected[-1] = replace(projected[-1], lean=tipped, squash=foreshortening(tipped))
    return projected
