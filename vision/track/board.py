"""Keeps the board's place up to date, and has the bet die looked for where the print is hidden."""

import math

from vision.board.board import Board
from vision.board.finder import LONGEST_SIDE, BoardFinder
from vision.detect.pyramid import Pyramid
from vision.track.bet_die import BetDieFollower
from vision.track.bumps import Shift
from vision.track.changes import Changes
from vision.track.past import Past
from vision.track.spotter import Spotter

MEASURE_SECONDS = 2.0  # also at rest, since a camera or a board may creep
# Where a lost bet die is looked for, one place in each frame: in pitches from the middle of the oddest field.
TRIES = (0, 0, 0.3, -0.3, 0.3j, -0.3j)


class BoardFollower:
    def __init__(self, boards: tuple[Board, ...], spotter: Spotter) -> None:
        self.finder, self.bet_die = BoardFinder(boards), BetDieFollower()
        self._spotter = spotter
        self._moving: set[str] = set()
        self.measured_at = -math.inf
        self._tries = 0  # since something last came to rest on the track

    def follow(self, shift: Shift) -> None:
        """Allows for the camera's movement since the frame before."""
        self.finder.move(shift.matrix)
        self.measured_at = -math.inf

    def look(self, frame: Pyramid, changes: Changes, now: float) -> None:
        """Call it before the frame is read. A board in view is measured when some of it comes to rest."""
        finder = self.finder
        fields = finder.pose.fields if finder.pose else {}
        moving = {name for name, place in fields.items() if not changes.is_still(place)}
        has_settled, self._moving = bool(self._moving - moving), moving
        is_due = has_settled or not finder.is_in_view or now - self.measured_at >= MEASURE_SECONDS
        if finder.boards and is_due:
            scale = frame.scale_for(LONGEST_SIDE)
            finder.see(frame.scaled(scale), scale, now, is_still=not moving)
            self.measured_at, self._tries = now, 0 if has_settled else self._tries
        pose, die = finder.pose, self.bet_die.die
        self._spotter.board = pose
        if (
            die
            and die.in_view
            and is_due
            and pose
            and finder.is_in_view
            and pose.shows_print(frame.scaled(1), die.place)
        ):
            self._spotter.dice = [other for other in self._spotter.dice if other is not die]
            self.bet_die.die = None
        known = (other for other in self._spotter.dice if other.is_bet_die and other.is_sure and not other.is_gone)
        is_in_view = any(changes.looks_like(other.place, other.look) for other in known)
        if pose and finder.is_in_view and not is_in_view and self._tries < len(TRIES):
            for name in [name for name in pose.odd_fields() if name not in moving][:1]:
                self._spotter.expect_at(pose.fields[name] + TRIES[self._tries] * pose.pitch)
            self._tries += 1

    def follow_bet_die(self, past: Past, now: float) -> None:
        assert self.finder.pose
        self.bet_die.update(self._spotter.dice, self.finder.pose, past, now)
