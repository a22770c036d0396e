"""The steps of a game at the table: what the log stores, and what Back takes back one at a time."""

from dataclasses import dataclass

from companion.messages.tally import Tally
from companion.rules.bid import Bid
from companion.rules.events import PlaceBid, Reseat, ShowDice


@dataclass(frozen=True)
class Call:
    """A bid, whose it is, and how it is challenged."""

    bidder: str
    bid: Bid
    exact_by: str | None = None  # who calls it exact; otherwise the next player challenges it
    guessed: bool = False  # nobody has set it: it is where the dial started


@dataclass(frozen=True)
class Moved:
    event: PlaceBid | ShowDice | Reseat


@dataclass(frozen=True)
class Called:
    """The cups come up. Repeated in one reveal, it corrects the bid or the bidder."""

    call: Call


@dataclass(frozen=True)
class Counted:
    tally: Tally | None  # None: look again


@dataclass(frozen=True)
class Settled:
    """The players accept the count, and the verdict follows."""


@dataclass(frozen=True)
class Continued:
    """The players have seen the verdict."""


@dataclass(frozen=True)
class Renamed:
    old: str
    new: str


@dataclass(frozen=True)
class Undone:
    pass


Step = Moved | Called | Counted | Settled | Continued | Renamed | Undone
