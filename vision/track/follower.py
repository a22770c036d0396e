"""Follows the dice and the hands on a table, by reading the parts of each frame that have changed."""

import cmath
import itertools
import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2

from vision.arrays import Image
from vision.detect.bet_die import is_redder_than
from vision.detect.find_pips import Box
from vision.detect.pyramid import Pyramid
from vision.detect.reader import Reader
from vision.reading import Die, Polygon, Question
from vision.track.bumps import find_shift
from vision.track.changes import Changes
from vision.track.dice import TrackedDie, cupfuls
from vision.track.hands import Hands
from vision.track.limits import COVER_SECONDS, CUP_WIDTH, LIFT_SECONDS, LULL_SECONDS, LYING_SECONDS
from vision.track.past import Arrival, Past

SMALL_SIDE = 600  # the picture is halved until it is no longer than this, to find what has changed
DICE_ACROSS = 45  # how many dice would span the picture, until some have been measured
ZOOMS = (1, 0.87, 1.15)  # each new try at an unclear die looks at it afresh
MOST_DICE = 200


class Follower:
    """Call `see` with each frame in turn. All frames must have one size."""

    def __init__(self, reader: Reader, question: Question) -> None:
        self.dice: list[TrackedDie] = []
        self.hands = Hands()
        self.now = self.last_activity = -math.inf  # the latter is when a die last turned up
        self.frame: Pyramid | None = None
        self.question = question
        self._reader = reader
        self._vanished: deque[TrackedDie] = deque(maxlen=MOST_DICE // 4)
        self._playing_dice: deque[Die] = deque(maxlen=15)  # to tell the bet die from; they came several at a time
        self._boxes_due: list[Box] = []
        self._sizes: deque[float] = deque(maxlen=40)
        self._ids, self._zooms = itertools.count(1), itertools.cycle(ZOOMS)
        self._is_size_in_doubt = False
        self._grey: Image
        self._changes: Changes
        self._past: Past

    def see(self, frame: Image, now: float) -> None:
        before, self.frame, elapsed, self.now = self.frame, Pyramid(frame), now - self.now, now
        scale = 0.5 ** max(0, math.ceil(math.log2(max(frame.shape) / SMALL_SIDE)))
        grey, tiny = cv2.cvtColor(self.frame.scaled(scale), cv2.COLOR_BGR2GRAY), self.frame.scaled(scale / 2)
        if before is None:
            self._changes, self._past = Changes(grey, scale), Past(tiny.shape, scale / 2)
        else:
            self._changes.update(grey, self._die_size() or max(frame.shape) / DICE_ACROSS)
            self._follow_camera(grey, scale)
        self._grey = grey
        self._past.add(tiny, now, self._changes.has_movement)
        if before is not None:
            self._read_changes(frame, before.scaled(1))
            self._age(elapsed)
            self.hands.update(self.dice, self.frame, now)

    @property
    def vanished(self) -> list[TrackedDie]:
        """The dice from no cup that were in view lately, and are not now."""
        dice = [*self._vanished, *self.hands.loose(self.dice)]
        return [die for die in dice if die.is_sure and not die.in_view and not self.is_bet_die(die)]

    def is_bet_die(self, die: TrackedDie) -> bool:
        if not self.question.has_bet_die:
            return False
        return is_redder_than(die.seen, self._playing_dice) if self._playing_dice else die.seen.red

    def read_everything_again(self) -> None:
        """Has the whole of the next frame read, at every size."""
        assert self.frame
        self._boxes_due, self._is_size_in_doubt = [(0, 0, self.frame.width, self.frame.height)], True

    def read_again(self, groups: Sequence[Sequence[TrackedDie]]) -> None:
        """Has the surroundings of these dice read in the next frame, for any that were missed."""
        self._boxes_due = [_box_round(dice, CUP_WIDTH / 2) for dice in groups if dice]

    def _die_size(self) -> float | None:
        return median(self._sizes) if self._sizes else None

    def _follow_camera(self, grey: Image, scale: float) -> None:
        if self._changes.is_widely_busy and (small_shift := find_shift(self._grey, grey)):
            shift = small_shift.scaled(1 / scale)
            self._changes.follow(shift)
            self._past.follow(shift)
            for die in {*self.dice, *(die for hand in self.hands.all for die in hand.members)}:
                die.place = shift(die.place)

    def _read_changes(self, frame: Image, before: Image) -> None:
        changes = self._changes
        for die in self.dice:
            is_unchanged = die.was_found and changes.is_as_read(die.place)
            die.was_found |= not is_unchanged and changes.looks_like(die.place, die.look)
            die.in_view = is_unchanged or (die.was_found and changes.looks_like(die.place, die.look))
        size = None if self._is_size_in_doubt else self._die_size()
        self._is_size_in_doubt = False
        new: list[TrackedDie] = []
        boxes = [*changes.take_boxes(die.place for die in self.dice if die.wants_another_look), *self._boxes_due]
        self._boxes_due = []
        for box in boxes:
            settled = [die for die in self.dice if die.in_view and not die.wants_another_look]
            found = self._take_in(self._read(frame, box, size, settled), new)
            for die in self.dice[:]:
                if die.in_view and die not in settled + found and _is_in(box, die) and changes.is_still(die.place):
                    self._note_miss(die)
            if first_seen := [die for die in found if die.tries == 1 and not die.is_sure]:
                # These dice were still, so the frame before shows them too, and gives their second vote at once.
                for seen in self._read(before, _box_round(first_seen, 0.5), size, settled, is_careful=False):
                    for die in first_seen:
                        if die.matches(seen):
                            die.vote(seen)
        for die in self.dice:
            die.was_found &= die.in_view or not changes.is_still(die.place)
        self._judge_arrivals([die for die in new if die in self.dice])
        if any(die.is_sure for die in new):
            self.last_activity = self.now

    def _read(
        self, frame: Image, box: Box, size: float | None, known: Sequence[TrackedDie], is_careful: bool = True
    ) -> list[Die]:
        """The still dice in that box, but for the known ones, in pixels of the frame."""
        margin = round(0.8 * (self._die_size() or 0))
        left, top = max(0, box[0] - margin), max(0, box[1] - margin)
        part = frame[top : box[3] + margin, left : box[2] + margin]
        outlines = [*self.question.ignore, *(_outline(die) for die in known if _is_in(box, die, margin))]
        ignore = tuple(tuple((x - left, y - top) for x, y in outline) for outline in outlines)
        question = Question(self.question.dice, None, False, ignore, size_hint=size and size * next(self._zooms))
        read = self._reader.find_dice(part, question, is_careful)
        dice = (replace(die, x=die.x + left, y=die.y + top) for die in read)
        return [die for die in dice if _is_in(box, die) and self._changes.is_still(complex(die.x, die.y))]

    def _take_in(self, read: Sequence[Die], new: list[TrackedDie]) -> list[TrackedDie]:
        """Gives each reading to the die that it is of, or to a new one."""
        found = []
        for seen in read:
            place = complex(seen.x, seen.y)
            look = self._changes.look_at(place)
            known = (die for die in self.dice if die.matches(seen) and die not in found)
            die = max(known, key=lambda die: die.last_in_view, default=None)
            if die is None:
                die = TrackedDie(next(self._ids), place, seen, look, Arrival(False, self.now, self.now), self.now)
                self.dice.append(die)
                new.append(die)
            elif not die.in_view:
                die.tries = 0
            die.vote(seen)
            die.place, die.look, die.was_found, die.in_view = place, look, True, True
            found.append(die)
            if not seen.doubt and seen.face not in "1*":  # a 1 or an emblem may be one pip of a larger die
                self._sizes.append(seen.size)
        return found

    def _note_miss(self, die: TrackedDie) -> None:
        """The die's place is unchanged and it was not found, so one of the readings is wrong."""
        die.tries += 1
        die.misses += 1
        if die.misses > die.votes.total() + 1:
            self.dice.remove(die)
            self.hands.drop(die)

    def _judge_arrivals(self, new: Sequence[TrackedDie]) -> None:
        """Dice that come into view together are judged together, since they hide the table round each other."""
        together = {die.id: die for die in self.dice if new and die.in_view and die.seconds_in_view < LIFT_SECONDS}
        for group in cupfuls(die.as_die() for die in together.values()):
            dice = [together[die.id] for die in group]
            if set(dice).isdisjoint(new):
                continue
            others = [die.place for die in self.dice if die.in_view and die not in dice]
            size = median(die.size for die in group)
            arrival = self._past.arrival([die.place for die in dice], others, size, self.now)
            if sum(die.is_sure for die in dice) > 1:
                self._playing_dice.extend(die.seen for die in dice if die in new and die.is_sure)
            if arrival.was_uncovered and (all(map(self.is_bet_die, dice)) or self._lay_nearby(dice)):
                arrival = Arrival(False, self.now, self.now)
            for die in self.hands.loose(dice):
                die.arrival = arrival

    def _lay_nearby(self, dice: Sequence[TrackedDie]) -> bool:
        """True if open dice with these faces have just vanished from about here, as when their board is pushed."""
        vanished = Counter(
            other.seen.face
            for other in self.dice
            if not (other.in_view or other.arrival.was_uncovered)
            and self.now - other.last_in_view < LULL_SECONDS
            and any(abs(die.place - other.place) < CUP_WIDTH * die.seen.size for die in dice)
        )
        return Counter(die.seen.face for die in dice) <= vanished

    def _age(self, elapsed: float) -> None:
        for die in self.dice:
            if die.in_view:
                die.seconds_in_view += elapsed
                die.last_in_view = die.last_vouched = self.now
        dropped = [die for die in self.dice if not self._is_worth_keeping(die)]
        self._vanished.extend(self.hands.loose(dropped))
        self.dice = [die for die in self.dice if die not in dropped][-MOST_DICE:]

    def _is_worth_keeping(self, die: TrackedDie) -> bool:
        """A covered die is remembered if it lay open, or is in a hand that may still be shown again."""
        if self.now - die.last_in_view < COVER_SECONDS:
            return True
        if not die.arrival.was_uncovered:
            return die.seconds_in_view >= LYING_SECONDS
        return any(die in hand.members and not hand.spent_on for hand in self.hands.all)


def _is_in(box: Box, die: Die | TrackedDie, margin: int = 0) -> bool:
    x, y = (die.x, die.y) if isinstance(die, Die) else (die.place.real, die.place.imag)
    return box[0] - margin <= x < box[2] + margin and box[1] - margin <= y < box[3] + margin


def _box_round(dice: Sequence[TrackedDie], edges: float) -> Box:
    xs, ys, reach = [die.place.real for die in dice], [die.place.imag for die in dice], dice[0].seen.size * edges
    return round(min(xs) - reach), round(min(ys) - reach), round(max(xs) + reach), round(max(ys) + reach)


def _outline(die: TrackedDie) -> Polygon:
    """Where no other die's centre can be."""
    corners = (die.place + cmath.rect(0.7 * die.seen.size, math.tau * corner / 8) for corner in range(8))
    return tuple((corner.real, corner.imag) for corner in corners)
