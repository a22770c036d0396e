"""Gives the drawn table the pace of a real one, which is all that tells the camera a roll from a reveal."""

import math

from companion.rules.events import SeatId
from companion.simulator.layout import Layout

BARE_SECONDS = 0.7  # between gathering the old dice and putting the cups down
STAND_SECONDS = 3.0  # before a cup may be lifted
LOOK_SECONDS = 2.0  # before anybody bids; a bet die that moves sooner after a reveal is only being tidied away


class Pacing:
    """Times count from when the camera was given a picture, so that slow drawing never shortens one."""

    def __init__(self, layout: Layout) -> None:
        self._roll = layout.roll  # the one that the camera is being shown
        self._gathered: tuple[int, float] | None = None  # for which roll the table is bare, and since when
        self._down_since: dict[tuple[int, SeatId, complex], float] = {}
        self.first_bid_at = -math.inf  # of that roll
        self._wanted: set[tuple[int, SeatId]] = set()

    def visible(self, layout: Layout, now: float) -> Layout:
        """What to show of the layout: for a while after the roll has changed, only the dice of no player."""
        if self._gathered:
            is_due = self._gathered[0] == layout.roll and now >= self._gathered[1] + BARE_SECONDS
            return layout if is_due else layout.gathered()
        return layout if layout.roll == self._roll else layout.gathered()

    def was_shown(self, visible: Layout, now: float) -> None:
        if visible.hands:
            self.first_bid_at = min(self.first_bid_at, now + LOOK_SECONDS)
            self._roll, self._gathered = visible.roll, None
        elif self._gathered is None or self._gathered[0] != visible.roll:
            self._gathered, self.first_bid_at = (visible.roll, now), math.inf
        cups = [(visible.roll, hand.seat, hand.place) for hand in visible.hands if hand.aside is None]
        self._down_since = {cup: self._down_since.get(cup, now) for cup in cups}

    def has_cups_down(self, layout: Layout) -> bool:
        """True once the camera has been shown the cups of that roll."""
        return self._roll == layout.roll and self._gathered is None

    def start_again(self) -> None:
        """The camera has not been watching, so the cups have to stand once more."""
        self._down_since.clear()

    def want_lifted(self, layout: Layout, seat: SeatId, is_wanted: bool) -> None:
        (self._wanted.add if is_wanted else self._wanted.discard)((layout.roll, seat))

    def waiting(self, layout: Layout) -> list[SeatId]:
        """Whose cups are to be lifted. A wish ends with the roll that it was for."""
        down = {(layout.roll, hand.seat) for hand in layout.hands if hand.aside is None}
        self._wanted &= down
        return sorted(seat for _, seat in self._wanted)

    def due(self, layout: Layout, now: float) -> list[SeatId]:
        """Whose cups to lift now."""
        return [seat for seat in self.waiting(layout) if self._lifts_at(layout, seat) <= now]

    def next_change(self, layout: Layout) -> float:
        """When something will happen by itself; infinity if nothing will."""
        return min([self.cups_come_down_at, *(self._lifts_at(layout, seat) for seat in self.waiting(layout))])

    @property
    def cups_come_down_at(self) -> float:
        return self._gathered[1] + BARE_SECONDS if self._gathered else math.inf

    def _lifts_at(self, layout: Layout, seat: SeatId) -> float:
        return self._down_since.get((layout.roll, seat, layout.hand(seat).place), math.inf) + STAND_SECONDS
