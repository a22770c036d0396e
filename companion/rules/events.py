"""A game is a set-up and a list of these events. They know a player by their seat's id, never by name."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.rules.bid import MAX_DICE, Bid

SeatId = int  # from 1, and never given to somebody else within one game


@dataclass(frozen=True)
class Seat:
    """A player. The name is only a label, and may change."""

    id: SeatId
    name: str
    dice: int = MAX_DICE


def numbered_seats(players: Iterable[tuple[str, int]]) -> tuple[Seat, ...]:
    """Seats with the ids 1, 2, 3… for these names and numbers of dice."""
    return tuple(Seat(number, name, dice) for number, (name, dice) in enumerate(players, 1))


@dataclass(frozen=True)
class Setup:
    seats: tuple[Seat, ...]  # in turn order
    rules: str = "bluff"
    options: frozenset[str] = frozenset()
    dice: str = "star"
    opener: SeatId = 1


@dataclass(frozen=True)
class PlaceBid:
    player: SeatId
    bid: Bid


@dataclass(frozen=True)
class OnesBid:
    """Somebody has bid on ones in this round, and that bid was left out."""


@dataclass(frozen=True)
class ShowDice:
    player: SeatId
    faces: tuple[str, ...] = ()  # empty: some dice, not written down


@dataclass(frozen=True)
class Challenge:
    player: SeatId
    exact: bool = False  # the claim that the bid is exactly right


@dataclass(frozen=True)
class RevealFaces:
    faces: tuple[str, ...]


@dataclass(frozen=True)
class RevealCount:
    count: int  # the matching dice, wild ones included


@dataclass(frozen=True)
class Reseat:
    """A new order, players or dice between rounds. A player with no dice keeps a seat, and is out."""

    seats: tuple[Seat, ...]
    opener: SeatId
    is_correction: bool = False  # the dice make up for a wrong verdict, so this may take back a win or a palifico


@dataclass(frozen=True)
class End:
    """The table ends a game that is played for points. An open round's bids are dropped."""


Move = PlaceBid | ShowDice
Event = Move | OnesBid | Challenge | RevealFaces | RevealCount | Reseat | End
