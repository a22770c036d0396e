"""The table in time: what hands do to it, and what of that is to be seen at each moment. It has no clock."""

import math
from collections.abc import Callable

from companion.rules.events import SeatId
from companion.simulator.layout import Layout
from companion.simulator.pacing import Pacing
from companion.simulator.reaching import Pose, Reaching
from companion.simulator.tabletop import Tabletop


class MovingTable:
    def __init__(self, top: Tabletop) -> None:
        self.top, self.pacing, self.reaching = top, Pacing(top.layout), Reaching()
        self._roll = top.layout.roll

    @property
    def waiting(self) -> list[SeatId]:
        """Whose cups are about to be lifted."""
        return self.pacing.waiting(self.top.layout)

    @property
    def next_change(self) -> float:
        """When something will happen by itself; infinity if nothing will."""
        if self.reaching.pose:
            return min(max(self.reaching.next_change, self._arms_wait_until), self.pacing.cups_come_down_at)
        return self.pacing.next_change(self.top.layout)

    def lift(self, seat: SeatId | None) -> None:
        """Lifts one cup or all, as soon as they have stood for long enough and no arm is on the table."""
        for hand in self.top.layout.hands_in_play:
            if seat in (None, hand.seat):
                self.pacing.want_lifted(self.top.layout, hand.seat, True)

    def cover(self, seat: SeatId) -> None:
        self.pacing.want_lifted(self.top.layout, seat, False)
        self.top.change(lambda layout: layout.covered(seat))

    def by_hand(self, seat: SeatId | None, change: Callable[[Layout], Layout]) -> None:
        """That player's arm makes the change. With no player, the dice jump."""
        self._follow_the_roll()
        before = self.top.layout
        if seat is not None:
            self.reaching.add(seat, before, change(before))
        self.top.change(change)

    def advance(self, now: float) -> None:
        self._follow_the_roll()
        if now >= self._arms_wait_until:
            self.reaching.advance(now)
        if not self.reaching.pose:
            for seat in self.pacing.due(self.top.layout, now):
                self.top.lift(seat)

    def visible(self, now: float) -> Layout:
        self._follow_the_roll()
        return self.pacing.visible(self.reaching.visible(self.top.layout), now)

    def was_shown(self, visible: Layout, pose: Pose | None, now: float) -> None:
        self.pacing.was_shown(visible, now)
        self.reaching.was_shown(pose, now)

    @property
    def _arms_wait_until(self) -> float:
        """A game's first roll follows no reveal, so a newcomer is not kept waiting."""
        memory = self.top.memory
        is_first_roll = memory.key and memory.key[1] <= 1 and not memory.early
        return -math.inf if is_first_roll else self.pacing.first_bid_at

    def _follow_the_roll(self) -> None:
        """An arm's move ends with the roll in which it began, since its dice may be gone."""
        if self._roll != self.top.layout.roll:
            self._roll = self.top.layout.roll
            self.reaching.stop()
