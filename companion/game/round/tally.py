"""What was counted at a reveal, by the camera or by the players.

A `Tally` holds the accepted pictures of one reveal, the photos that players have sent, and their count by hand if they
have entered one. Each picture is a `Sighting`, which lists its dice as `SeenDie`. Corrections are made to the dice in
the picture, so the log keeps the evidence for each verdict. Fields with `compare=False` only serve the present reveal.
Of those, the log holds just `tint` and `rivals`, and only where a restart needs them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.rules.bid import Bid
from companion.rules.events import SeatId


@dataclass(frozen=True)
class SeenDie:
    """One die in a picture. Its position and size are in the picture's pixels."""

    mark: str  # what it shows: "1" to "6" or "*", with a "d" after it on a double die
    x: float
    y: float
    size: float
    confidence: float = 1.0
    doubt: str | None = None  # why the reader is unsure of it: a value of `vision.reading.Problem`
    corrected: bool = False  # set or added by a player
    hand: int | None = None  # the same number for the dice from under one cup
    seat: SeatId | None = None  # whose it is, where that is known
    id: int = field(default=0, compare=False)  # the tracker's number for it
    tint: str | None = field(default=None, compare=False)  # its colour: a value of `vision.reading.Tint`
    rivals: str = field(default="", compare=False)  # other marks that it may show, if only its face is in doubt
    is_located: bool = True  # False if a player has added it without pointing at it, so that x and y are a guess


@dataclass(frozen=True)
class Mismatch:
    """A player's place at which the camera has seen another number of dice than the game gives them."""

    x: float
    y: float
    seen: int
    expected: int | None  # None, as is `seat`, where the players' places are not known well enough
    seat: SeatId | None

    @property
    def is_too_many(self) -> bool:
        return self.expected is not None and self.seen > self.expected


@dataclass(frozen=True)
class Sighting:
    """One picture's dice."""

    dice: tuple[SeenDie, ...]
    width: int
    height: int
    left_out: tuple[SeenDie, ...] = ()  # the bet die, lost dice, and those that a player removed
    photo: str | None = None  # a name in the photo store
    problem: str | None = None  # why the reader was not sure: a value of its `Problem`
    where: tuple[float, float] | None = None  # the place that `problem` is about
    mismatches: tuple[Mismatch, ...] = field(default=(), compare=False)
    # The rest is only for a photo that a player has sent.
    read_for: str | None = None  # the dice set that the reader was told of: a key of `DICE_SETS`
    other_reading: "Sighting | None" = None  # the same photo, read for the other set
    is_waiting: bool = False  # it is not counted until players accept or correct it

    @property
    def is_sent(self) -> bool:
        return self.read_for is not None

    @property
    def is_corrected(self) -> bool:
        """True if a player has changed, added or removed a die."""
        return any(die.corrected for die in self.dice + self.left_out)

    def read_as(self, dice: str) -> "Sighting":
        """This photo as it was read for that dice set, if it has such a reading."""
        other = self.other_reading
        if other is None or other.read_for != dice:
            return self
        return replace(other, other_reading=replace(self, other_reading=None, is_waiting=False))


# When counting cup by cup, this stands in for a cup that is to be shown again, so that later cups keep their index.
TO_SHOW_AGAIN = Sighting((), 1, 1)


@dataclass(frozen=True)
class HandCount:
    """The matching dice as the players counted them. It says nothing about a bid on another face."""

    face: str | None  # None: it was entered before the bid, and is for whichever bid follows
    count: int


@dataclass(frozen=True)
class Tally:
    """All that is known about the count of one reveal."""

    sightings: tuple[Sighting, ...] = ()  # one of the whole table or, by cup, one for each player in seat order
    by_cup: bool = False
    by_hand: HandCount | None = None  # overrules the sightings

    @property
    def marks(self) -> tuple[str, ...]:
        """What each counted die shows, in all pictures."""
        return tuple(die.mark for sighting in self.sightings for die in sighting.dice)

    def hand_count_for(self, bid: Bid | None) -> int | None:
        """The count that players have entered, unless it was for another face than this bid's."""
        return self.by_hand.count if self.by_hand and self.by_hand.face in (None, bid and bid.face) else None

    def with_sighting(self, index: int, sighting: Sighting) -> tuple[Sighting, ...]:
        """The sightings with that one replaced or, just past the last, added."""
        return (*self.sightings[:index], sighting, *self.sightings[index + 1 :])

    def first_due(self, wanted: Sequence[int]) -> int | None:
        """The index of the first picture that is missing, waits, or has not its wanted number of dice."""
        counted = [None if each.is_waiting else len(each.dice) for each in self.sightings]
        return next((index for index, dice in enumerate(wanted) if counted[index : index + 1] != [dice]), None)

    def for_dice(self, dice: str) -> "Tally":
        """The tally with each photo read for that dice set. Nobody has accepted such a reading yet, so it waits."""
        readings = ((each, each.read_as(dice)) for each in self.sightings)
        sightings = tuple(old if new is old else replace(new, is_waiting=True) for old, new in readings)
        return replace(self, sightings=sightings)

    def for_bid(self, bid: Bid | None) -> "Tally":
        """The tally in which a count by hand that was entered before any bid is tied to this bid's face."""
        if bid and self.by_hand and self.by_hand.face is None:
            return replace(self, by_hand=HandCount(bid.face, self.by_hand.count))
        return self


NOT_COUNTED = Tally()
