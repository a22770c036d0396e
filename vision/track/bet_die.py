"""Follows the bet die on a known board: each time that it is put down, on which field, with which face, and by whom."""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.board.board import Hsv
from vision.board.finder import Pose
from vision.reading import Die
from vision.track.dice import TrackedDie
from vision.track.past import Past

ON_A_FIELD = 0.75  # pitches from its centre
BETWEEN = 0.25  # pitches: a second field that is no farther off than this beyond the nearest may be the one meant
UNMOVED = 0.12  # pitches
SAME_COLOUR = 0.3  # see `_colour_distance`; red and yellow are 0.6 apart
UNCLEAR_SECONDS = 1.5  # a die that has lain for so long without a sure reading is reported as unclear
REACH_SECONDS = 0.9  # nobody comes, moves the die and leaves in less
TOUCH_SECONDS = 0.6  # an arm that hides it for less has only passed
ARM = 30  # die edges
KEPT = 40
OFF_THE_TRACK = complex(math.inf)


@dataclass(frozen=True)
class Placing:
    """The bet die has been put down on the track."""

    at: float
    fields: tuple[str, ...]  # the nearest, and the next if it lies between two
    face: str | None  # None if it cannot be read
    place: complex
    middle: complex  # of the board
    arm: float | None = None  # the direction from the die along the arm that left it there, in radians
    hands: int | None = 1  # how many players have moved it since it was last seen; None if that is not known
    is_hasty: bool = False  # it had lain for only a moment after the move before
    was_found: bool = False  # it lay so when the board was found
    is_unmoved: bool = False  # it lies just as it did, so the arm may only have passed over it


class BetDieFollower:
    def __init__(self) -> None:
        self.placings: deque[Placing] = deque(maxlen=KEPT)  # whoever has used one takes it out
        self.last: Placing | None = None  # also one that was there before the board was found
        self.die: TrackedDie | None = None  # of `last`
        self._watched: dict[TrackedDie, Placing] = {}  # dice on the track that are not sure yet
        self._passed: set[TrackedDie] = set()  # they were taken for the bet die, and were still there when another came
        self._seen: TrackedDie | None = None  # the bet die where it was last seen, on the track or off it
        self._found_at = math.inf
        self._in_view_at = -math.inf  # of `die`
        self._spot = 0j  # of `die`, in the board's own picture

    def update(self, dice: Sequence[TrackedDie], pose: Pose, past: Past, now: float) -> None:
        """`dice` must have been marked with `is_bet_die`."""
        self._found_at = min(self._found_at, now)
        self._passed.intersection_update(dice)
        self._notice_arrivals(dice, pose, past, now)
        self._take_those_read(dice, pose, now)
        self._follow_where_it_lies(pose, past, now)

    def _notice_arrivals(self, dice: Sequence[TrackedDie], pose: Pose, past: Past, now: float) -> None:
        for die in (die for die in dice if die.in_view and die.is_bet_die and die not in self._watched):
            is_known = die in self._passed or (die is self.die and self._spot != OFF_THE_TRACK)
            if not is_known and (placing := _placing(die, pose, now)):
                self._watched[die] = self._with_arms(placing, die, past)
        if lying := next((die for die in dice if die.in_view and die.is_bet_die and die.is_sure), None):
            self._seen = self._seen if lying in self._watched else lying
            if _placing(lying, pose, now) is None and not (self.die and self.die.in_view):
                self._spot = OFF_THE_TRACK  # so it has moved even if it returns to its field

    def _take_those_read(self, dice: Sequence[TrackedDie], pose: Pose, now: float) -> None:
        for die, placing in list(self._watched.items()):
            # In a quick round, the next hand may take it after a single reading.
            is_read = die.is_sure or (not die.in_view and die.votes.total() == 1 and not die.misses)
            if is_read or (die.in_view and now - placing.at >= UNCLEAR_SECONDS and not self._lies_open):
                self._take(die, replace(placing, face=die.seen.face if is_read else None), pose)
            if die is self.die or not die.in_view or die not in dice:
                del self._watched[die]

    def _follow_where_it_lies(self, pose: Pose, past: Past, now: float) -> None:
        """An arm may have been over it, or later readings may have outvoted its face."""
        if self.die and self.last and self.die.in_view and now - self._in_view_at > TOUCH_SECONDS:
            arm = past.arm_at(self.die.place, self.die.seen.size, now - REACH_SECONDS, now - 0.01)
            if arm is not None and self.last.at < self._in_view_at:  # it may have been put back just as it lay
                self.placings.append(replace(self.last, at=now, arm=arm, hands=1, is_hasty=False, is_unmoved=True))
        self._in_view_at = now if self._lies_open else self._in_view_at
        if self.die and self.last and self.die.is_sure and self.die.seen.face != self.last.face:
            self._take(self.die, replace(self.last, face=self.die.seen.face), pose)

    def _with_arms(self, placing: Placing, die: TrackedDie, past: Past) -> Placing:
        before, size = self._seen, die.seen.size
        taken_at = before.last_in_view if before else -math.inf
        at = max(taken_at, past.arrival([die.place], [], size, placing.at).up)  # it may have lain unread for a while
        arm = past.arm_at(die.place, size, max(taken_at, at - REACH_SECONDS), at - 0.01)
        if before is None:
            return replace(placing, at=at, arm=arm)
        is_quick = at - taken_at < 2 * REACH_SECONDS
        first = None if is_quick or arm is None else past.arm_at(before.place, size, taken_at, taken_at + REACH_SECONDS)
        hands = 1 if is_quick else None
        if first is not None and arm is not None:
            # One player's arms meet at the shoulder.
            apart = abs(before.place + cmath.rect(ARM * size, first) - die.place - cmath.rect(ARM * size, arm))
            hands = 1 if apart < ARM * size / 2 else 2
        is_hasty = self.last is not None and taken_at - self.last.at < 2 * REACH_SECONDS
        return replace(placing, at=at, arm=arm, hands=hands, is_hasty=is_hasty)

    def has_colour_of(self, die: Die) -> bool:
        """False until the bet die has been seen on the track."""
        return self.die is not None and _colour_distance(die.colour, self.die.seen.colour) < SAME_COLOUR / 2

    def lay_since(self, since: float) -> bool:
        """True if the bet die has surely been seen as `last` has it since then, and no other that may be it."""
        if self.die is None or any(other.is_sure and other.last_in_view >= since for other in self._passed):
            return False
        return self.die.is_sure and self.die.last_in_view >= since

    @property
    def _lies_open(self) -> bool:
        return self.die is not None and self.die.in_view

    def _take(self, die: TrackedDie, placing: Placing, pose: Pose) -> None:
        last, spot = self.last, pose.on_board(die.place)
        is_same = last and last.face == placing.face and abs(spot - self._spot) < UNMOVED * pose.board.pitch
        self._passed = {each for each in (*self._passed, self.die) if each and each.in_view and each is not die}
        self.die, self._seen, self.last, self._spot = die, die, placing, spot
        # With no arm seen, a die that is as it was has only been read anew, or has slid with the board.
        if not (is_same and placing.arm is None):
            self.placings.append(replace(placing, was_found=placing.at <= self._found_at, is_unmoved=bool(is_same)))


def has_bet_colour(die: Die, taught: Hsv | None, playing: Sequence[Die]) -> bool:
    """True if that die looks more like the board's bet die than like the players' dice."""
    from_playing = sorted(_colour_distance(die.colour, other.colour) for other in playing)
    nearest = from_playing[min(1, len(playing) - 1)] if playing else 2 * SAME_COLOUR  # one may have been misread
    return nearest > (_colour_distance(die.colour, taught) if taught else SAME_COLOUR)


def _colour_distance(one: Hsv, other: Hsv) -> float:
    """Mostly by hue and saturation, because the brightness is the lamp's."""
    tints = [cmath.rect(saturation, math.radians(hue)) for hue, saturation, _ in (one, other)]
    return math.hypot(abs(tints[0] - tints[1]), 0.3 * math.log((one[2] + 0.05) / (other[2] + 0.05)))


def _placing(die: TrackedDie, pose: Pose, now: float) -> Placing | None:
    """Where a die's foot lies is only roughly known, so the place halfway to its top is tried too."""
    foot = die.as_die().foot
    near, halfway = (pose.board.fields_near(pose.on_board(at))[:2] for at in (foot, (foot + die.place) / 2))
    fields = tuple({name: 0 for two in (near, halfway) for away, name in two if away < two[0][0] + BETWEEN})
    middle = sum(pose.fields.values()) / len(pose.fields)
    return Placing(now, fields, None, die.place, middle) if near[0][0] < ON_A_FIELD else None
