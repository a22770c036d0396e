"""A game is a set-up and a list of these events."""

from dataclasses import dataclass

from companion.rules.bid import MAX_DICE, Bid


@dataclass(frozen=True)
class Player:
    name: str
    dice: int = MAX_DICE


@dataclass(frozen=True)
class Setup:
    players: tuple[Player, ...]
    rules: str = "bluff"
    options: frozenset[str] = frozenset()
    dice: str = "star"
    opener: int = 0  # an index into `players`


@dataclass(frozen=True)
class PlaceBid:
    player: str
    bid: Bid


@dataclass(frozen=True)
class ShowDice:
    player: str
    faces: tuple[str, ...] = ()  # empty: some dice, not written down


@dataclass(frozen=True)
class Challenge:
    player: str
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

    players: tuple[Player, ...]
    opener: int = 0


Event = PlaceBid | ShowDice | Challenge | RevealFaces | RevealCount | Reseat
