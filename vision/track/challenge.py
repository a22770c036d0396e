"""Which of the hands that were seen belong to the roll that has been challenged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from vision.track.hands import Hand
from vision.track.limits import COVER_SECONDS, LULL_SECONDS, LYING_SECONDS

Roll = tuple[Hand, ...]  # the first went up first


@dataclass
class Challenge:
    at: float
    expect: int = 0  # dice in play; hands from well before the challenge are of use only if they make so many
    # Cups that come down after this hold the next roll. It is the challenge, or the first lift if that came later.
    deadline: float | None = None
    roll: Roll = ()
    is_overtaken: bool = False  # a cup of the next roll has gone up
    most_in_view: int = 0  # of the dice that may be this reveal's
    last_full: float = 0.0  # when a good part of them was last in view

    @property
    def rolled_at(self) -> float:
        return min((hand.down for hand in self.roll), default=-math.inf)

    @property
    def since(self) -> float:
        """Dice that lay open before this time are no part of the reveal."""
        return max(self.rolled_at, min([self.at, *(hand.up for hand in self.roll)]) - LYING_SECONDS)

    @property
    def ended_at(self) -> float:
        """When the last hand but one was last in view. A loser may leave their lost dice where they lie."""
        return min(sorted(hand.last_in_view for hand in self.roll)[-2:], default=self.at)

    @property
    def is_old(self) -> bool:
        """True if the players must say whether the dice that were seen are the ones that they mean."""
        if not self.roll:
            return False
        newest = max(hand.spell for hand in self.roll)
        return self._is_over(self.roll) or any(each.spell < newest and not self._has_waited(each) for each in self.roll)

    def choose_roll(self, hands: Sequence[Hand]) -> None:
        """Takes the fullest roll that was in view at the challenge or since, or else the fullest from just before."""
        hands = [hand for hand in hands if not hand.spent_on]
        recent = [hand.up for hand in hands if hand.last_in_view >= self.at - LULL_SECONDS]
        if self.deadline is None and recent:
            self.deadline = max(self.at, min(recent))
        in_time = [hand for hand in hands if hand.down < (self.deadline or self.at)]
        rolls = [roll for first in in_time for roll in self._rolls_from(first, in_time) if not self._came_later(roll)]
        self.roll = max(rolls, key=lambda roll: (not self._is_over(roll), _size(roll), roll[0].up), default=())
        later = (hand for hand in hands if hand not in self.roll and self._came_later([hand]))
        self.is_overtaken = any(sum(die.is_sure for die in hand.dice) > 1 for hand in later)

    def lone_early_hand(self) -> Hand | None:
        """A hand that lay open long before anything else happened. It may be lost dice after all."""
        if not self.roll:
            return None
        first, *others = self.roll
        shown = (when for hand in others for when in (hand.up, hand.dice[0].arrival.up) if when >= first.up)
        return first if min([self.at, first.last_in_view, *shown]) - first.up > LULL_SECONDS else None

    def note(self, in_view: int, now: float) -> None:
        """Follows how many dice of the reveal are in view. With no hands, the next throw could not be told from it."""
        if self.roll or not self.is_cleared(now):
            self.most_in_view = max(self.most_in_view, in_view, len(self.roll[:1]))
            if 3 * in_view > self.most_in_view:  # a loser may leave their lost dice where they lie
                self.last_full = now

    def is_cleared(self, now: float) -> bool:
        return self.most_in_view > 0 and now - self.last_full >= COVER_SECONDS

    def _rolls_from(self, first: Hand, hands: Sequence[Hand]) -> list[Roll]:
        """The hands whose cups were down when that one's went up: with no lull between, and in all."""
        later = [hand for hand in hands if hand is not first and hand.down < first.up <= hand.up]
        close = first, *(hand for hand in later if hand.spell == first.spell or self._has_waited(first))
        is_of_use = not self._is_over(close) or _size(close) == self.expect
        may_span_a_lull = _size([first, *later]) == self.expect and first.last_in_view < self.at
        return [close] * is_of_use + [(first, *later)] * may_span_a_lull

    def _has_waited(self, hand: Hand) -> bool:
        """True if it was shown for this challenge, and cannot have been shaken since."""
        return hand.last_in_view >= self.at and hand.seconds_stirred < COVER_SECONDS

    def _came_later(self, roll: Sequence[Hand]) -> bool:
        """True if all these cups were seen to come down after the challenge. A press may be a moment early."""
        return all(hand.saw_it_come_down and hand.down > self.at + COVER_SECONDS for hand in roll)

    def _is_over(self, roll: Roll) -> bool:
        """True if most of these dice were cleared away or covered well before the challenge."""
        return median_high(die.last_vouched for hand in roll for die in hand.dice) < self.at - LULL_SECONDS


def _size(roll: Sequence[Hand]) -> int:
    return sum(len(hand.dice) for hand in roll)
