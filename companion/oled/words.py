"""The kinds of text that a screen shows."""

from dataclasses import dataclass, replace
from typing import Self

from companion.game.advice import FAULTS
from companion.game.evening import DeviceStatus
from companion.game.record import Record
from companion.game.standing_bid import ShownBid
from companion.rules.bid import Bid
from companion.rules.events import SeatId
from companion.rules.game import Game, Verdict
from companion.rules.phrase import Phrase, say


@dataclass(frozen=True)
class Name:
    """A player, shown as their place at the table where the font cannot draw the name."""

    text: str
    place: int
    table: tuple[str, ...]  # every seat's name, so that this one is not cut to look like another


Words = Phrase | Name | str


def name_in(game: Game | Verdict, player: SeatId) -> Name:
    return Name(game.name_of(player), game.place_of(player), tuple(seat.name for seat in game.seats))


def with_names(phrase: Phrase, game: Game) -> Phrase:
    """The phrase with each player's name as a `Name`, so that it is cut or replaced to suit the screen."""
    names: dict[object, Name] = {seat.name: name_in(game, seat.id) for seat in game.seats}
    return replace(phrase, values=tuple((key, names.get(value, value)) for key, value in phrase.values))


@dataclass(frozen=True)
class Call:
    """Who bid what, and who challenges it or calls it exact."""

    bidder: Name
    bid: Bid
    caller: Name
    exact: bool

    @classmethod
    def of(cls, record: Record, shown: ShownBid) -> Self:
        game, exact_by = record.game, record.call and record.call.exact_by
        caller = exact_by or game.after(shown.player)
        return cls(name_in(game, shown.player), shown.bid, name_in(game, caller), bool(exact_by))

    def caller_words(self, name: str) -> Phrase:
        return say("{name}: exact", name=name) if self.exact else say("vs {name}", name=name)


def warning(devices: DeviceStatus) -> Phrase | None:
    """The title of the gravest fault, if there is any."""
    parts = {fault.part for fault in devices.faults}
    return next((say("⚠ {fault}", fault=words) for part, words in FAULTS.items() if part in parts), None)
