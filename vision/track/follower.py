"""Follows the dice on a table: how each came there, which lay under one cup, and which have gone."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2

from vision.arrays import Image
from vision.detect.bet_die import is_redder_than
from vision.detect.orange import is_too_yellow_for_red, orange_among
from vision.detect.pyramid import Pyramid
from vision.detect.reader import Reader
from vision.reading import Die, Question
from vision.track.bet_die import has_bet_colour
from vision.track.board import BoardFollower
from vision.track.bumps import find_shift
from vision.track.changes import Changes
from vision.track.dice import TrackedDie, cupfuls
from vision.track.hands import ROLL_CALL, Hands
from vision.track.limits import COVER_SECONDS, CUP_WIDTH, LIFT_SECONDS, LULL_SECONDS, LYING_SECONDS, NUDGE
from vision.track.past import Past
from vision.track.spotter import Spotter

SMALL_SIDE = 600  # the picture is halved until it is no longer than this, to find what has changed
DICE_ACROSS = 45  # how many dice would span the picture, until some have been measured
MOST_DICE = 200
STRICTLY = 0.35  # one die has little table round it, and with the usual tolerance a hand could pass for wood


class Follower:
    """Call `see` with each frame in turn. All frames must have one size."""

    def __init__(self, reader: Reader, question: Question) -> None:
        self.spotter, self.hands = Spotter(reader, question), Hands()
        self.board = BoardFollower((), self.spotter)
        self.frame: Pyramid | None = None
        self.now = self.began = -math.inf
        self.last_activity = -math.inf  # when a die last turned up
        self._dropped: deque[TrackedDie] = deque(maxlen=MOST_DICE // 4)
        self._playing_dice: deque[Die] = deque(maxlen=15)  # to tell the bet die from; they came several at a time
        self._grey: Image
        self._changes: Changes
        self._past: Past

    @property
    def dice(self) -> list[TrackedDie]:
        return self.spotter.dice

    @property
    def vanished(self) -> list[TrackedDie]:
        """The dice from no cup that were in view lately, and are not now."""
        dice = [*self._dropped, *self.hands.loose(self.dice)]
        return [die for die in dice if die.is_sure and not die.in_view and not die.is_bet_die]

    def see(self, frame: Image, now: float) -> None:
        before, self.frame, elapsed, self.now = self.frame, Pyramid(frame), now - self.now, now
        scale = self.frame.scale_for(SMALL_SIDE)
        grey, tiny = cv2.cvtColor(self.frame.scaled(scale), cv2.COLOR_BGR2GRAY), self.frame.scaled(scale / 2)
        if before is None:
            self._changes, self._past, self.began = Changes(grey, scale), Past(tiny.shape, scale / 2), now
        else:
            self._changes.update(grey, self.spotter.die_size or max(frame.shape) / DICE_ACROSS)
            self._follow_camera(grey, scale)
        self._grey = grey
        self._past.add(tiny, now, self._changes.has_movement)
        self.board.look(self.frame, self._changes, now)
        if before is not None:
            self._judge_arrivals(self.spotter.update(frame, before.scaled(1), self._changes, now))
            self._age(elapsed)
            self.hands.update(self.dice, self.frame, now)
            if self.board.finder.is_in_view:
                if self.board.measured_at == now or any(die.wants_another_look for die in self.dice):
                    self._find_bet_dice()
                self.board.follow_bet_die(self._past, now)
            # A cup's dice may not all have been still, or plain to see, when the first of them were read.
            fresh = (hand for hand in self.hands.all if not hand.spent_on)
            self.spotter.read_again([hand.in_view for hand in fresh if _is_due(now - hand.up, elapsed)])

    def _follow_camera(self, grey: Image, scale: float) -> None:
        if self._changes.is_mostly_busy and (small_shift := find_shift(self._grey, grey)):
            shift = small_shift.scaled(1 / scale)
            self._changes.follow(shift)
            self._past.follow(shift)
            self.board.follow(shift)
            for die in {*self.dice, *(die for hand in self.hands.all for die in hand.members)}:
                die.place = shift(die.place)

    def _judge_arrivals(self, new: Sequence[TrackedDie]) -> None:
        """Dice that come into view together are judged together, since they hide the table round each other."""
        together = {die.id: die for die in self.dice if new and die.in_view and die.seconds_in_view < LIFT_SECONDS}
        for group in cupfuls(die.as_die() for die in together.values()):
            dice = [together[die.id] for die in group]
            if sure := [die.seen for die in dice if die in new and die.is_sure]:
                self.last_activity = self.now
                self._playing_dice.extend(sure if len(sure) > 1 else ())
            if not set(dice).isdisjoint(new):
                self._find_bet_dice()
                self._judge_group(dice)

    def _find_bet_dice(self) -> None:
        question, has_one = self.spotter.question, self.spotter.question.has_bet_die
        orange = orange_among(self._playing_dice, are_expected=question.double_dice > 0) if has_one else []
        playing = [die for die in self._playing_dice if die not in orange]
        pose = self.board.finder.pose
        for die in self.dice:
            if pose and die.in_view and self.board.finder.is_in_view:
                die.is_on_board = pose.holds(die.place)
            if pose and die.is_on_board:
                die.is_bet_die = has_bet_colour(die.seen, pose.board.bet_die, playing)
            elif pose and not has_one:  # it may be laid beside the board between two rounds
                die.is_bet_die = self.board.bet_die.has_colour_of(die.seen)
            else:
                die.is_bet_die = has_one and (is_redder_than(die.seen, playing) if playing else die.seen.red)
            if die.is_bet_die and (orange or question.double_dice):
                die.is_bet_die = not is_too_yellow_for_red(die.seen, playing, orange)

    def _judge_group(self, dice: Sequence[TrackedDie]) -> None:
        in_view, size = [die.place for die in self.dice if die.in_view], median(die.seen.size for die in dice)
        called = (hand for hand in self.hands.all if hand.spent_on is ROLL_CALL and any(map(hand.is_near, dice)))
        shown_until = max((hand.last_in_view for hand in called), default=-math.inf)
        arrival = self._past.arrival([die.place for die in dice], in_view, size, self.now, shown_until=shown_until)
        if before := self._moved_from(dice):
            arrival = min((die.arrival for die in before), key=lambda arrival: arrival.up)
        elif all(die.is_bet_die or die.is_on_board for die in dice):
            arrival = replace(arrival, was_uncovered=False)
        for die in (die for die in dice if not any(die in hand.members for hand in self.hands.all)):
            die.arrival = replace(arrival, was_uncovered=False) if die.is_on_board else arrival
            # One of them may have been put down beside the cup just as it went up.
            if die.arrival.was_uncovered and arrival.was_plain and len(dice) > 1:
                alone = self._past.arrival([die.place], in_view, size, self.now, STRICTLY, shown_until)
                die.arrival = alone if alone.down > self.now - COVER_SECONDS else arrival

    def _moved_from(self, dice: Sequence[TrackedDie]) -> list[TrackedDie]:
        """The open dice that these are, nudged or pushed with a board, if all their faces are missing nearby."""

        def may_be_one_of_them(other: TrackedDie) -> bool:
            reach = CUP_WIDTH if self.now - other.last_in_view < LULL_SECONDS else NUDGE
            near = (die for die in dice if abs(die.place - other.place) < reach * die.seen.size)
            return any(die.seen.face == other.seen.face for die in near)

        missing = (die for die in self.dice if not (die.in_view or die.arrival.was_uncovered or die.was_sorted))
        before = [die for die in missing if die.is_sure and may_be_one_of_them(die)]
        return before if Counter(die.seen.face for die in dice) <= Counter(die.seen.face for die in before) else []

    def _age(self, elapsed: float) -> None:
        is_new_second = math.floor(self.now) != math.floor(self.now - elapsed)
        for die in self.dice:
            if die.in_view:
                die.seconds_in_view += elapsed
                die.last_in_view = die.last_vouched = self.now
            elif is_new_second and not (die.arrival.was_uncovered or die.is_gone):
                is_still = self._changes.is_still(die.place)
                die.is_gone = is_still and self._past.has_left(die.place, die.seen.size, die.last_in_view)
        for hand in self.hands.all:
            if hand.in_view:
                hand.seconds_stirred = 0
            elif not all(self._changes.is_still(die.place) for die in hand.dice):
                hand.seconds_stirred += elapsed
        dropped = [die for die in self.dice if not self._is_worth_keeping(die)]
        for hand in self.hands.all:
            for die in hand.members.intersection(dropped) if hand.spent_on is ROLL_CALL else ():
                self._changes.forget_usual(die.place)  # the table may play on with these dice
        self._dropped.extend(self.hands.loose(dropped))
        self.spotter.dice = [die for die in self.dice if die not in dropped][-MOST_DICE:]

    def _is_worth_keeping(self, die: TrackedDie) -> bool:
        """A covered die is remembered if it lay open, or is in a hand that may still be shown again."""
        hidden_for = self.now - die.last_in_view
        if hidden_for < COVER_SECONDS:
            return True
        if die.arrival.was_uncovered:
            return any(die in hand.members and not hand.spent_on for hand in self.hands.all)
        has_lain = die.seconds_in_view >= LYING_SECONDS and not die.was_sorted
        return has_lain and (not die.is_gone or hidden_for < LULL_SECONDS)


def _is_due(age: float, elapsed: float) -> bool:
    return any(age - elapsed < after <= age for after in (LIFT_SECONDS / 2, 2 * LIFT_SECONDS))
