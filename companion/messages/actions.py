"""What a player can ask for. A phone sends these; the buttons' screens end in the same ones."""

from dataclasses import dataclass

from companion.messages.preferences import Outline
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Reseat, Setup, ShowDice


@dataclass(frozen=True)
class ChangeSetup:
    setup: Setup


@dataclass(frozen=True)
class Proceed:
    """The way forward in each phase: resume, start, accept the count, next round, rematch."""


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class NewGame:
    """To the set-up. Undo returns to the game."""


@dataclass(frozen=True)
class Rename:
    old: str
    new: str


@dataclass(frozen=True)
class CallBluff:
    """Challenge `View.dial`, or call it exact."""

    exact_by: str | None = None


@dataclass(frozen=True)
class CorrectCall:
    """Set the bid and the bidder when the cups are already up."""

    bidder: str
    bid: Bid


@dataclass(frozen=True)
class SetCount:
    count: int


@dataclass(frozen=True)
class ChangeDie:
    """Indexes `Reveal.sightings` and that sighting's dice. A mark of None removes the die."""

    sighting: int
    die: int
    mark: str | None


@dataclass(frozen=True)
class AddDie:
    sighting: int
    mark: str
    x: float
    y: float


@dataclass(frozen=True)
class LookAgain:
    """Drop the count, or by cup the last cup's, and watch the table again."""


@dataclass(frozen=True)
class CountByCup:
    on: bool


@dataclass(frozen=True)
class Aim:
    """Pause the game and show the camera's picture, or end that pause."""

    on: bool


@dataclass(frozen=True)
class MarkBoard:
    outline: Outline  # empty: no board


@dataclass(frozen=True)
class SetLanguage:
    language: str


Action = (
    ChangeSetup
    | Proceed
    | Undo
    | NewGame
    | Rename
    | PlaceBid
    | ShowDice
    | Reseat
    | CallBluff
    | CorrectCall
    | SetCount
    | ChangeDie
    | AddDie
    | LookAgain
    | CountByCup
    | Aim
    | MarkBoard
    | SetLanguage
)
