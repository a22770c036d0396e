"""Which of the hands that were seen belong to the roll that has been challenged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from vision.track.hands import Hand
from vision.track.limits import COVER_SECONDS, LULL_SECONDS, LYING_SECONDS


@dataclass
class Challenge:
    at: float
    expect: int = 0  # dice in play; a roll from before the challenge is of use only if it has so many
    # Cups that come down after this hold the next roll. It is the challenge, or the first lift if that came later.
    deadline: float | None = None
    roll: tuple[Hand, ...] = ()
    most_in_view: int = 0  # of the dice that may be this reveal's
    last_full: float = 0.0  # when a good part of them was last in view

    @property
    def rolled_at(self) -> float:
        return min((hand.down for hand in self.roll), default=-math.inf)

    @property
    def since(self) -> float:
        """Dice that lay open before this time are no part of the reveal."""
        return max(self.rolled_at, min([self.at, *(hand.up for hand in self.roll)]) - LYING_SECONDS)

    def choose_roll(self, hands: Sequence[Hand]) -> None:
        """Takes the fullest roll that was in view at the challenge or since, or else the fullest from just before."""
        hands = [hand for hand in hands if not hand.spent_on]
        recent = [hand.up for hand in hands if hand.last_in_view >= self.at - LULL_SECONDS]
        if self.deadline is None and recent:
            self.deadline = max(self.at, min(recent))
        hands = [hand for hand in hands if hand.down < (self.deadline or self.at)]
        rolls = [_roll_from(first, hands) for first in hands]
        rolls = [roll for roll in rolls if not self.is_old(roll) or _size(roll) == self.expect]
        self.roll = max(rolls, key=lambda roll: (not self.is_old(roll), _size(roll), roll[0].up), default=())

    def is_old(self, roll: Sequence[Hand]) -> bool:
        """True if most of these dice were cleared away or covered well before the challenge."""
        return median_high(die.last_vouched for hand in roll for die in hand.dice) < self.at - LULL_SECONDS

    def lone_early_hand(self) -> Hand | None:
        """A hand that lay open long before anything else happened. It may be lost dice after all."""
        if not self.roll:
            return None
        first, *others = self.roll
        shown = (when for hand in others for when in (hand.up, hand.dice[0].arrival.up) if when >= first.up)
        return first if min([self.at, *shown]) - first.up > LULL_SECONDS else None

    def note(self, in_view: int, now: float) -> None:
        """Follows how many dice of the reveal are in view, until they have been cleared away."""
        if not self.is_cleared(now):
            self.most_in_view = max(self.most_in_view, in_view)
            if 3 * in_view > self.most_in_view:  # a loser may leave their lost dice where they lie
                self.last_full = now

    def is_cleared(self, now: float) -> bool:
        return self.most_in_view > 0 and now - self.last_full >= COVER_SECONDS


def _roll_from(first: Hand, hands: Sequence[Hand]) -> tuple[Hand, ...]:
    """The hands whose cups were down when that one's went up, and which followed it with no lull."""
    later = (hand for hand in hands if hand.spell == first.spell and hand.down < first.up <= hand.up)
    return first, *(hand for hand in later if hand is not first)


def _size(roll: Sequence[Hand]) -> int:
    return sum(len(hand.dice) for hand in roll)
