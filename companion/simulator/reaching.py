"""A player's arm that moves dice: it reaches in, carries them hidden under the palm, and withdraws."""

import cmath
import math
from collections import deque
from dataclasses import dataclass, replace

from companion.rules.events import SeatId
from companion.simulator.layout import EMPTY, Die, Layout

POSE_SECONDS = 0.08
WAY = (0.45, 0.75, 1, 1)  # shares of the way from the shoulder to the dice, where the hand stays for a moment
SHOULDER = 1.7  # times as far from the table's middle as the player's cup


@dataclass(frozen=True)
class Pose:
    """The arm in one picture."""

    seat: SeatId
    hand: complex
    bearing: float  # from the hand to the shoulder
    moved: frozenset[int]  # the dice that have not been put down yet
    lying: tuple[Die, ...]  # those dice at their old places, until they are picked up


class Reaching:
    """The layout changes at once, and this shows how it came about. One arm moves at a time."""

    def __init__(self) -> None:
        self._poses: deque[Pose] = deque()
        self._shown_at = math.inf

    @property
    def pose(self) -> Pose | None:
        return self._poses[0] if self._poses else None

    @property
    def next_change(self) -> float:
        return self._shown_at + POSE_SECONDS

    def add(self, seat: SeatId, before: Layout, after: Layout) -> None:
        """That player has made the one layout into the other."""
        old = tuple(die for die in before.open_dice if die not in after.dice)
        if not old:
            return
        ids = frozenset(die.id for die in old)
        start = sum(die.place for die in old) / len(old)
        end = sum(die.place for die in after.dice if die.id in ids) / len(old)
        shoulder = EMPTY.middle + (after.hand(seat).place - EMPTY.middle) * SHOULDER

        def pose(to: complex, share: float, moved: frozenset[int], lying: tuple[Die, ...] = ()) -> Pose:
            return Pose(seat, shoulder + (to - shoulder) * share, cmath.phase(shoulder - to), moved, lying)

        self._poses += [pose(start, share, ids, old) for share in (0, *WAY)]
        self._poses.append(pose((start + end) / 2, 1, ids))
        self._poses += [pose(end, share, frozenset()) for share in reversed(WAY)]

    def is_moving(self, die: int) -> bool:
        return any(die in pose.moved for pose in self._poses)

    def visible(self, layout: Layout) -> Layout:
        """The layout without the moves that the arm has still to make."""
        dice = layout.dice
        for pose in reversed(self._poses):
            dice = (*(die for die in dice if die.id not in pose.moved), *pose.lying)
        return replace(layout, dice=dice)

    def advance(self, now: float) -> None:
        if now >= self.next_change:
            self._poses.popleft()
            self._shown_at = math.inf

    def was_shown(self, pose: Pose | None, now: float) -> None:
        """A pose's time counts from here, so that slow drawing skips none."""
        if pose and pose is self.pose:
            self._shown_at = min(self._shown_at, now)

    def stop(self) -> None:
        self._poses.clear()
        self._shown_at = math.inf
