"""The dice that came from under one cup. Once they have been seen together, they are kept, whatever happens to them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from vision.arrays import Image
from vision.detect.pyramid import Pyramid
from vision.reading import Die
from vision.track.dice import TrackedDie, cupfuls, fits_under_a_cup
from vision.track.limits import COVER_SECONDS, LULL_SECONDS, NUDGE, SORTING_REACH

MOST_HANDS = 18  # two rolls of eight players, and a peek or two
ROLL_CALL = "the roll call"  # what a hand is spent on that was shown only to say whose place it is


@dataclass(frozen=True)
class Snapshot:
    """A hand as it looked when most of it was in view."""

    at: float
    dice: tuple[Die, ...]  # in the order of `Hand.dice`, where they lay then
    table: Image  # the whole frame, at half its size
    close_up: Image
    corner: tuple[int, int]  # of the close-up, in the frame


@dataclass(eq=False)
class Hand:
    down: float  # when its cup came down
    up: float  # when it was last uncovered
    last_in_view: float
    spell: int  # counts the stretches of time in which some hand was in view, with no lull
    saw_it_come_down: bool  # otherwise `down` is only the latest time at which it can have
    seconds_stirred: float = 0  # for so long, something has moved over its place since it was last in view
    members: set[TrackedDie] = field(default_factory=set)  # all that ever came from under this cup
    dice: tuple[TrackedDie, ...] = ()  # the most that were in view together, so none is another one moved
    stand_ins: dict[TrackedDie, TrackedDie] = field(default_factory=dict)  # where each moved die lies now
    snapshot: Snapshot | None = None
    spent_on: object = None  # the round that was settled with it

    @property
    def in_view(self) -> list[TrackedDie]:
        return [die for die in self.dice if die.in_view or die in self.stand_ins]

    @property
    def is_vague(self) -> bool:
        """True if it may be no more than a pattern in the cloth."""
        return not any(die.is_sure for die in self.dice)

    def as_dice(self) -> tuple[Die, ...]:
        """The dice with the faces that all readings vote for, at their places in the snapshot."""
        assert self.snapshot
        pairs = zip(self.dice, self.snapshot.dice, strict=True)
        return tuple(replace(die.as_die(), x=then.x, y=then.y) for die, then in pairs)

    def drop_phantoms(self) -> None:
        if self.snapshot and any(die.is_phantom for die in self.dice):
            kept = [pair for pair in zip(self.dice, self.snapshot.dice, strict=True) if not pair[0].is_phantom]
            self.dice = tuple(die for die, _ in kept)
            self.snapshot = replace(self.snapshot, dice=tuple(then for _, then in kept))

    def is_near(self, die: TrackedDie) -> bool:
        return fits_under_a_cup((each.place for each in self.dice or self.members), die.place, die.seen.size)


class Hands:
    """Every hand of the last two rolls or so."""

    def __init__(self) -> None:
        self.all: list[Hand] = []
        self.may_show = False  # players may lay dice out and roll the rest again
        self._spell, self._last_in_view = 0, 0.0

    def loose(self, dice: Sequence[TrackedDie]) -> list[TrackedDie]:
        """Those of the dice that belong to no hand."""
        owned = {die for hand in self.all for die in (*hand.members, *hand.stand_ins.values())}
        return [die for die in dice if die not in owned]

    def update(self, dice: Sequence[TrackedDie], frame: Pyramid, now: float) -> None:
        moved = {hand: list(hand.stand_ins.values()) for hand in self.all}
        for hand in self.all:
            hand.stand_ins.clear()
            hand.drop_phantoms()
        in_view = [die for die in dice if die.in_view]
        spent = {die for hand in self.all if hand.spent_on for die in hand.members}
        uncovered = {die.id: die for die in in_view if die.arrival.was_uncovered and die not in spent}
        if uncovered:
            self._spell += now - self._last_in_view > LULL_SECONDS
            self._last_in_view = now
        if self.loose(list(uncovered.values())):
            for group in cupfuls(die.as_die() for die in uncovered.values()):
                self._gather([uncovered[die.id] for die in group], moved, now)
        # The bet die, or a die that was paid to the board, would keep a hand in view for ever.
        self._find_moved_dice([die for die in self.loose(in_view) if not (die.is_bet_die or die.is_on_board)], now)
        for hand in self.all:
            self._follow(hand, frame, now)
        self.all = [hand for hand in self.all if hand.dice][-MOST_HANDS:]

    def _gather(self, group: list[TrackedDie], moved: dict[Hand, list[TrackedDie]], now: float) -> None:
        """Makes one hand of uncovered dice that lie together. `moved` has each hand's stand-ins of the frame before."""
        owners = [hand for hand in self.all if not hand.members.isdisjoint(group)]
        before = [hand for hand in self.all if not hand.spent_on and any(map(hand.is_near, group))]
        hand = next(iter(owners or [each for each in before if now - each.last_in_view < COVER_SECONDS]), None)
        if hand is None:
            others = [each for each in before if not each.is_vague]
            # Other dice lay here, so these came after them, even if the table was never seen bare in between.
            down = max([median(die.arrival.down for die in group), *(each.last_in_view for each in others)])
            is_dated = bool(others) or all(die.arrival.was_bare for die in group)
            hand = Hand(down, min(die.arrival.up for die in group), now, self._spell, is_dated)
            self.all.append(hand)
        for other in owners[1:]:
            if all(map(hand.is_near, other.members)):
                hand.members |= other.members
                self.all.remove(other)
        if self._was_rolled_again(hand, self.loose(group)):
            shown = {die for die in (*hand.dice, *moved.get(hand, ())) if die.in_view}
            hand.members, hand.dice, hand.up = shown, (), now
        up = now if _is_back(hand, now) else hand.up
        for die in self.loose(group):
            if die.arrival.down < up:
                hand.members.add(die)
            else:  # it came after this cup went up, under a hand that was slow to leave
                die.arrival = replace(die.arrival, was_uncovered=False)

    def _was_rolled_again(self, hand: Hand, new: Sequence[TrackedDie]) -> bool:
        """True if these dice came down beside some that were laid out. After a reveal they are the next roll."""
        down = min((die.arrival.down for die in new), default=-math.inf)
        others = (other for other in self.all if other is not hand and not other.is_vague)
        is_alone = not any(hand.up - LULL_SECONDS < other.up < down for other in others)
        return self.may_show and down > hand.up and is_alone

    def _find_moved_dice(self, loose: list[TrackedDie], now: float) -> None:
        """Pairs dice that are missing from their hand with those that have turned up nearby since, nearest first."""
        pairs = [
            (abs(die.place - other.place) / die.seen.size, hand, die, other)
            for hand in self.all
            for die in hand.dice
            if not die.in_view and (not hand.spent_on or now - die.last_vouched < LULL_SECONDS)
            for other in loose
            if max(hand.up, die.last_in_view - COVER_SECONDS) < other.arrival.up < die.last_in_view + LULL_SECONDS
        ]
        for distance, hand, die, other in sorted(pairs, key=lambda pair: (not pair[2].is_sure, pair[0])):
            # A die that was unclear may have been cocked, and show another face now that it has been laid flat.
            fits = distance <= SORTING_REACH and other.seen.face == die.seen.face if die.is_sure else distance <= NUDGE
            if fits and other.is_sure and die not in hand.stand_ins and other in loose:
                hand.stand_ins[die], other.was_sorted = other, True
                loose.remove(other)

    def _follow(self, hand: Hand, frame: Pyramid, now: float) -> None:
        if _is_back(hand, now):
            hand.up = now
        for die in hand.stand_ins:
            die.last_vouched = now
        showing = sorted((die for die in hand.members if die.in_view and not die.is_phantom), key=lambda die: die.id)
        if showing or hand.stand_ins:
            hand.last_in_view = now
        if hand.spent_on or not (showing or hand.stand_ins):
            return
        hand.spell = self._spell
        together = [(die, die) for die in showing] + [(die, moved) for die, moved in hand.stand_ins.items()]
        dice = tuple(die if die.is_sure else moved for die, moved in together)
        is_newer = not hand.stand_ins and set(dice) != set(hand.dice)
        if _worth(dice) > _worth(hand.dice) or (is_newer and _worth(dice) == _worth(hand.dice)):
            hand.members.update(dice)
            hand.stand_ins = {die: moved for die, moved in hand.stand_ins.items() if die in dice}
            hand.dice, hand.snapshot = dice, _snapshot([moved.as_die() for _, moved in together], frame, now)


def _is_back(hand: Hand, now: float) -> bool:
    """True if the hand has just come into view again, after being covered for as long as a cup stands."""
    return now - hand.last_in_view >= COVER_SECONDS and any(die.in_view for die in hand.members)


def _worth(dice: Sequence[TrackedDie]) -> tuple[int, int]:
    return sum(die.is_sure for die in dice), len(dice)


def _snapshot(dice: Sequence[Die], frame: Pyramid, now: float) -> Snapshot:
    margin = 1.2 * max(die.size for die in dice)
    left, top = (max(0, round(min(each) - margin)) for each in zip(*((die.x, die.y) for die in dice), strict=True))
    right, bottom = (round(max(each) + margin) for each in zip(*((die.x, die.y) for die in dice), strict=True))
    return Snapshot(now, tuple(dice), frame.scaled(0.5), frame.scaled(1)[top:bottom, left:right].copy(), (left, top))
