"""Which cup was lifted when a player was named. Only its place is given out, and no face."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

from vision.track.dice import cupfuls
from vision.track.follower import Follower
from vision.track.hands import ROLL_CALL, Hand
from vision.track.limits import COVER_SECONDS, CUP_WIDTH, LYING_SECONDS


@dataclass(frozen=True)
class Lift:
    place: complex
    reach: float  # another hand within this distance is from the same cup


Trouble = Literal["several", "no-cup"]


class RollCall:
    """An answer is one hand alone that comes up after the name, and stays in view for longer than a peek.

    Such a hand is spent, so that it is no part of a roll. If its dice are covered and shown again, they are a new hand.
    """

    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._asked: Hashable | None = None
        self._asked_at = math.inf
        self._open_since: dict[Hand, float] = {}

    def answer(self, asked: Hashable, dice: int) -> Lift | Trouble | None:
        """Call it after each frame while `asked`, who has so many dice, is named."""
        now = self._follower.now
        if asked != self._asked:
            self._asked, self._asked_at = asked, now
        self._allow_early_lifts()
        hands = [hand for hand in self._follower.hands.all if not hand.spent_on and _is_open(hand)]
        self._open_since = {hand: self._open_since.get(hand, now) for hand in hands}
        held = [hand for hand in hands if now - self._open_since[hand] >= LYING_SECONDS]
        named = [hand for hand in hands if hand.up >= self._asked_at and 2 * len(hand.dice) > dice]
        if len(named) > 1:
            return self._refuse(named) if len(set(named) & set(held)) > 1 else None
        for hand in held:
            hand.spent_on = ROLL_CALL
        if named and named[0] in held:
            places = [die.place for die in named[0].dice]
            return Lift(sum(places) / len(places), CUP_WIDTH * named[0].dice[0].seen.size)
        return "no-cup" if not named and self._has_hand_from_no_cup(dice) else None

    def end(self) -> None:
        """Nobody is named any more. The cups that are up must not look like a reveal."""
        for hand in self._open_since:
            hand.spent_on = hand.spent_on or ROLL_CALL
        self._asked, self._open_since = None, {}

    def give_back(self) -> None:
        """The round is challenged, so the hands that still lie open have not been rolled again."""
        self._asked, self._open_since = None, {}
        for hand in self._called():
            hand.spent_on = None if _is_open(hand) else ROLL_CALL

    @property
    def has_cups_up(self) -> bool:
        return any(hand.in_view for hand in self._called())

    @property
    def are_cups_down(self) -> bool:
        """True once the hand that was called last has been covered, or gathered, for as long as a cup stands."""
        last = max(self._called(), key=lambda hand: hand.up, default=None)
        if last is None:
            return True
        gone = sum(self._follower.now - die.last_vouched >= COVER_SECONDS for die in last.dice)
        return gone == len(last.dice) and not any(map(_is_open, self._called()))

    def _called(self) -> list[Hand]:
        return [hand for hand in self._follower.hands.all if hand.spent_on is ROLL_CALL]

    def _refuse(self, hands: list[Hand]) -> Trouble:
        for hand in hands:
            hand.spent_on = ROLL_CALL
        return "several"

    def _allow_early_lifts(self) -> None:
        """A cup that stood there when the camera began may have stood for any time."""
        follower = self._follower
        for die in follower.hands.loose(follower.dice):
            if not (die.arrival.was_bare or die.is_bet_die) and die.arrival.up > max(follower.began, self._asked_at):
                die.arrival = replace(die.arrival, was_uncovered=True)

    def _has_hand_from_no_cup(self, dice: int) -> bool:
        """True if a whole hand has turned up, as it does from a cup that was lifted as soon as it came down."""
        follower = self._follower
        loose = (die for die in follower.hands.loose(follower.dice) if die.in_view and not die.is_bet_die)
        new = (die.as_die() for die in loose if self._asked_at < die.arrival.up < follower.now - COVER_SECONDS)
        return any(len(group) == dice for group in cupfuls(new))


def _is_open(hand: Hand) -> bool:
    return not hand.is_vague and 2 * len(hand.in_view) > len(hand.dice)
