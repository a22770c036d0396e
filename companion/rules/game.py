"""Where a game stands. Nothing here changes one: see `play.apply`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from companion.rules.bid import Bid
from companion.rules.events import Challenge, PlaceBid, Player, ShowDice
from companion.rules.phrase import Phrase

if TYPE_CHECKING:
    from companion.rules.rule_sets.base import RuleSet


@dataclass(frozen=True)
class Verdict:
    """One finished round."""

    round: int
    bids: tuple[PlaceBid, ...]
    challenger: str
    exact: bool
    count: int
    counted_faces: frozenset[str]  # the faces that counted toward the bid
    faces: tuple[str, ...] | None  # None if only the count was entered
    upheld: bool  # the challenger was right
    why: Phrase
    lost: tuple[tuple[str, int], ...]  # only players whose dice changed; a regained die is -1
    players: tuple[Player, ...]  # after paying
    opener: str | None
    winner: str | None

    @property
    def bid(self) -> Bid:
        return self.bids[-1].bid

    @property
    def bidder(self) -> str:
        return self.bids[-1].player

    @property
    def dice_in_play(self) -> int:
        return sum(player.dice for player in self.players) + sum(dice for _, dice in self.lost)

    @property
    def eliminated(self) -> tuple[str, ...]:
        paid = dict(self.lost)
        return tuple(player.name for player in self.players if not player.dice and player.name in paid)


@dataclass(frozen=True)
class Game:
    rules: RuleSet
    players: tuple[Player, ...]
    opener: str
    round: int = 1
    bids: tuple[PlaceBid, ...] = ()
    shown: tuple[ShowDice, ...] = ()
    must_raise: str | None = None  # who has shown dice since the last bid
    challenge: Challenge | None = None
    verdict: Verdict | None = None  # of the round before
    memory: object = None  # whatever the rule set carries from round to round; hashable

    @property
    def bid(self) -> Bid | None:
        return self.bids[-1].bid if self.bids else None

    @property
    def bidder(self) -> str | None:
        return self.bids[-1].player if self.bids else None

    @property
    def active(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if player.dice)

    @property
    def dice_in_play(self) -> int:
        return sum(player.dice for player in self.players)

    @property
    def winner(self) -> str | None:
        active = self.active
        return active[0].name if len(active) == 1 else None

    @property
    def turn(self) -> str:
        return self.after(self.bidder) if self.bidder else self.opener

    def seat(self, name: str) -> int:
        return [player.name for player in self.players].index(name)

    def dice_of(self, name: str) -> int:
        return self.players[self.seat(name)].dice

    def after(self, name: str) -> str:
        """The next player who still has dice."""
        start = self.seat(name) + 1
        return next(player.name for player in self.players[start:] + self.players[:start] if player.dice)

    def first_in_from(self, name: str) -> str:
        return name if self.dice_of(name) else self.after(name)
