"""What the OLED says, before it is drawn."""

from dataclasses import dataclass

from companion.rules.bid import Bid
from companion.rules.events import Player
from companion.rules.game import Verdict
from companion.rules.phrase import Phrase


@dataclass(frozen=True)
class Name:
    """A player, shown as their seat where the font cannot draw the name."""

    text: str
    seat: int


Words = Phrase | Name | str


@dataclass(frozen=True)
class Row:
    label: Words
    value: Words = ""


@dataclass(frozen=True)
class ListScreen:
    title: Words
    rows: tuple[Row, ...]
    cursor: int
    hint: Phrase


@dataclass(frozen=True)
class InitialsScreen:
    seat: int
    letters: str
    cursor: int


@dataclass(frozen=True)
class BidScreen:
    players: tuple[Player, ...]
    bidder: Name
    bid: Bid
    note: Phrase | None = None


@dataclass(frozen=True)
class CallScreen:
    """The bid and the bidder being set with the cups up."""

    bidder: Name
    bid: Bid
    found: int | None  # the count for this bid
    may_pass: bool


@dataclass(frozen=True)
class ResumeScreen:
    players: tuple[Player, ...]
    round: int


@dataclass(frozen=True)
class WatchScreen:
    bidder: Name
    bid: Bid
    seen: int | None  # None: there is no camera
    expected: int
    advice: Phrase
    hint: Phrase
    cup: Name | None = None


@dataclass(frozen=True)
class CountScreen:
    bidder: Name
    bid: Bid
    count: int
    counted_faces: tuple[str, ...]
    source: Phrase


@dataclass(frozen=True)
class VerdictScreen:
    verdict: Verdict


@dataclass(frozen=True)
class WinnerScreen:
    winner: Name


@dataclass(frozen=True)
class QrScreen:
    content: str
    caption: Phrase


@dataclass(frozen=True)
class MessageScreen:
    title: Words
    body: Words
    hint: Phrase | None = None


Screen = (
    ListScreen
    | InitialsScreen
    | BidScreen
    | CallScreen
    | ResumeScreen
    | WatchScreen
    | CountScreen
    | VerdictScreen
    | WinnerScreen
    | QrScreen
    | MessageScreen
)
